#include "storage/collection/outputs.h"

#include <unistd.h>

#include "base/files.h"
#include "base/hash.h"
#include "storage/catalog/outputs.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// The hash of the file that is about to be replaced stays beside the new one, so that either is
// known as ours wherever a crash falls.
void note_output(Collection& collection, const fs::path& path, const fs::path& replacement) {
  std::string hashes = content_hash(replacement);
  if (access(path.c_str(), R_OK) == 0) hashes += " " + content_hash(path);
  Session session = collection.write();
  catalog::write_output_hashes(session.database(), path, hashes);
  session.commit();
}

void write_guarded(Collection& collection, const fs::path& given,
                   const std::function<void(AtomicFile&)>& write) {
  const fs::path path = absolute_path(given);
  check_output(collection, path);
  AtomicFile file(path);
  write(file);
  check_output(collection, path);
  note_output(collection, path, file.temporary_path());
  file.commit();
}

}  // namespace

bool is_own_output(catalog::Database& database, const fs::path& path) {
  const std::string hashes = catalog::read_output_hashes(database, path);
  return !hashes.empty() && access(path.c_str(), R_OK) == 0 &&
         hashes.find(content_hash(path)) != std::string::npos;
}

void check_output(Collection& collection, const fs::path& path) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::exists(status)) return;
  // An empty file holds nothing to lose, and is what mktemp leaves.
  if (fs::is_regular_file(status) &&
      (fs::is_empty(path, ignored) ||
       is_own_output(collection.read().database(), absolute_path(path)))) {
    return;
  }
  throw Error(About(path),
              "exists, and this collection did not write it; choose another name or delete it");
}

void write_output(Collection& collection, const fs::path& path,
                  const std::function<void(const fs::path&)>& write) {
  write_guarded(collection, path, [&](AtomicFile& file) { write(file.temporary_path()); });
}

void write_output(Collection& collection, const fs::path& path, std::string_view content) {
  write_guarded(collection, path,
                [&](AtomicFile& file) { file.write(std::as_bytes(std::span(content))); });
}

}  // namespace quadrat
