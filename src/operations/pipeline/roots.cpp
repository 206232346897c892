#include "operations/pipeline/roots.h"

#include "base/files.h"
#include "quadrat/base/error.h"
#include "storage/catalog/files.h"
#include "storage/sources/file_types.h"

namespace quadrat {
namespace fs = std::filesystem;

std::string_view nearest_above(std::string_view path, const Paths& folders) {
  for (; !path.empty(); path = path.substr(0, path.rfind('/'))) {
    if (folders.contains(path)) return path;
  }
  return folders.contains("/") ? "/" : "";
}

bool is_within_any(std::string_view path, const Paths& folders) {
  return !nearest_above(path, folders).empty();
}

std::string root_named(catalog::Database& database, const fs::path& path) {
  const auto has_files = [&](const fs::path& root) {
    return !catalog::files_under(database, root).empty();
  };
  const fs::path root = absolute_path(path);
  std::error_code error;
  if (fs::exists(root, error) || has_files(root)) return root;

  // A link into a drive that is unmounted.
  std::error_code not_a_link;
  const fs::path target = root.parent_path() / fs::read_symlink(root, not_a_link);
  if (!not_a_link && has_files(absolute_path(target))) return absolute_path(target);
  throw Error(About(root), "{}", error ? error.message() : "No such file or directory");
}

bool seems_unmounted(catalog::Database& database, const std::string& root) {
  std::error_code error;
  if (fs::is_regular_file(root, error)) return false;
  fs::path folder = root;
  if (catalog::find_file(database, root)) folder = folder.parent_path();
  // A bare mount point collects such things as .DS_Store.
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    const bool is_clutter = entry->is_directory(ignored)
                                ? is_clutter_folder(entry->path())
                                : type_by_name(entry->path()) == FileType::clutter;
    if (!is_clutter) return false;
  }
  return true;
}

bool has_left(const std::string& root) {
  std::error_code error;
  return fs::exists(root, error) ? absolute_path(root) != root : !error;
}

}  // namespace quadrat
