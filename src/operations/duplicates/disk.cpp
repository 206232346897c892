#include "operations/duplicates/disk.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>

#include "base/files.h"
#include "base/hash.h"
#include "storage/sources/file_types.h"

namespace quadrat {
namespace {

namespace fs = std::filesystem;

struct stat status_of(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path);
  return status;
}

Inode inode_of(const struct stat& status) { return {status.st_dev, status.st_ino}; }

bool may_be_sidecar(const fs::directory_entry& entry) {
  const FileType type = type_by_name(entry.path());
  std::error_code ignored;
  return type != FileType::picture && type != FileType::raw_picture && type != FileType::video &&
         entry.path().extension() != ".ovr" && entry.is_regular_file(ignored);
}

// One that cannot be read is like no other.
void attach(copies::Merit merit, const fs::path& path, const Monitor& monitor, OnDisk& file) {
  try {
    file.attached.add_fact(merit, content_hash(path, monitor));
  } catch (const Error&) {
    file.attached.add_fact(merit, path.native());
  }
}

}  // namespace

OnDisk Disk::inspect(const fs::path& path, std::span<const std::string> companions,
                     const Monitor& monitor) {
  OnDisk file;
  std::error_code ignored;
  if (fs::status(path, ignored).type() == fs::file_type::not_found) return file;
  try {
    const struct stat status = status_of(path);
    file.bytes = status.st_size;
    file.modified =
        std::chrono::nanoseconds(
            std::chrono::file_clock::to_sys(fs::last_write_time(path, ignored)).time_since_epoch())
            .count();
    file.is_symbolic_link = fs::is_symlink(path, ignored);
    file.inode = inode_of(status);
    file.hard_links = status.st_nlink;
    file.folder = inode_of(status_of(path.parent_path()));
    file.hash = content_hash(path, monitor);
    for (const fs::path& sidecar : sidecars_of(path)) {
      if (sidecar != path) attach(copies::Merit::sidecar, sidecar, monitor, file);
    }
    for (const std::string& other : companions)
      attach(copies::Merit::companion, other, monitor, file);
    file.state = Copy::State::checked;
  } catch (const Error& error) {
    file.state = Copy::State::unreadable;
    file.cause = error.what();
  }
  return file;
}

// Of "a.jpg", they are such as "a.xmp" and "a.jpg.aux.xml", but not "a.png.xmp".
std::vector<fs::path> Disk::sidecars_of(const fs::path& path) {
  const fs::path folder = path.parent_path();
  const std::scoped_lock guard(mutex_);
  if (!names_.contains(folder)) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      if (may_be_sidecar(*entry)) names.push_back(entry->path().filename());
    }
    if (error) throw SystemError(About(folder), error);
    std::ranges::sort(names);
    names_[folder] = std::move(names);
  }

  const std::vector<std::string>& names = names_[folder];
  const std::string stem = path.stem().native() + ".";
  std::vector<fs::path> sidecars;
  for (auto name = std::ranges::lower_bound(names, stem);
       name != names.end() && name->starts_with(stem); ++name) {
    const bool has_one_extension = name->find('.', stem.size()) == std::string::npos;
    if (has_one_extension || name->starts_with(path.filename().native() + ".")) {
      sidecars.push_back(folder / *name);
    }
  }
  return sidecars;
}

}  // namespace quadrat
