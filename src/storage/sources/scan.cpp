#include "storage/sources/scan.h"

#include <fnmatch.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/hash.h"
#include "records/sidecars.h"
#include "storage/sources/file_types.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

dev_t device_of(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? status.st_dev : 0;
}

// The last parts of a path, as many as the glob has.
std::string tail_like(const std::string& glob, const std::string& path) {
  std::size_t slash = path.size();
  for (auto parts = std::ranges::count(glob, '/') + 1; parts > 0 && slash > 0; --parts) {
    slash = path.rfind('/', slash - 1);
  }
  return path.substr(slash + 1);
}

class Scanner {
 public:
  Scanner(const ScanOptions& options, const Monitor& monitor)
      : options_(options), monitor_(monitor) {}

  void scan_root(const std::string& root) {
    root_ = root;
    std::error_code ignored;
    if (fs::is_directory(root, ignored)) {
      std::erase(result.unknown_below, root);  // a hidden folder of an earlier root
      scan_folder(root, device_of(root));
    } else if (!is_excluded(root)) {
      add_file(root, /*expected=*/true, /*may_have_sidecars=*/true);
    }
  }

  Scan result;

 private:
  struct Entry {
    fs::directory_entry found;
    FileType type;
  };

  // A * spans folders only below the root, or `*tmp*` would exclude all of /tmp/photos.
  bool is_excluded(const std::string& path) {
    const auto matches = [](const std::string& glob, const std::string& text) {
      return fnmatch(glob.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
    };
    const std::string below_root = path.substr(root_ == "/" ? 0 : root_.size());
    bool excluded = false;
    for (const std::string& glob : options_.excludes) {
      if (glob.starts_with('/')
              ? matches(glob, path)
              : matches("*/" + glob, below_root) || matches(glob, tail_like(glob, path))) {
        result.used_excludes.insert(glob);
        excluded = true;
      }
    }
    return excluded;
  }

  void scan_folder(const fs::path& folder, dev_t parent_device) {
    monitor_.progress("Scanning", static_cast<double>(result.files.size()), 0);
    const dev_t device = device_of(folder);
    if (device != parent_device) result.mount_points.push_back(folder);

    std::error_code error;
    std::vector<Entry> entries;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      entries.push_back({*entry, type_by_name(entry->path())});
    }
    if (error) {
      result.unreadable.push_back({folder, error.message()});
      result.unknown_below.push_back(folder);
    }
    const bool has_sidecars = std::ranges::any_of(entries, [](const Entry& entry) {
      return may_be_sidecar(entry.found.path().filename().native());
    });
    for (const Entry& entry : entries) {
      if (!is_excluded(entry.found.path()))
        scan_entry(entry.found, entry.type, device, has_sidecars);
    }
  }

  void scan_entry(const fs::directory_entry& entry, FileType type, dev_t device,
                  bool has_sidecars) {
    const fs::path& path = entry.path();
    std::error_code ignored;
    if (!entry.is_directory(ignored)) {
      if (type == FileType::clutter || type == FileType::georeference) return;
      add_file(path, type != FileType::unknown, has_sidecars);
    } else if (path == options_.collection || is_clutter_folder(path)) {
      result.unknown_below.push_back(path);  // the user may have indexed it by name
    } else if (entry.is_symlink(ignored)) {
      result.unreadable.push_back({path, "is a link to a folder; name it to have it indexed"});
    } else {
      scan_folder(path, device);
    }
  }

  void add_file(const std::string& path, bool expected, bool may_have_sidecars) {
    if (!is_in_shard(path, options_.shard)) return;
    try {
      result.files.push_back(
          {path, stamp_of(path, may_have_sidecars), expected, may_have_sidecars});
    } catch (const Error& error) {
      result.unreadable.push_back({path, error.without(path)});
      result.unknown_below.push_back(path);  // a link's target may be on an unmounted drive
    }
    monitor_.check();
  }

  const ScanOptions& options_;
  const Monitor& monitor_;
  std::string root_;
};

// Roots may overlap.
template <class File>
void sort_without_repeats(std::vector<File>& entries) {
  std::ranges::sort(entries, {}, &File::path);
  const auto repeats = std::ranges::unique(entries, {}, &File::path);
  entries.erase(repeats.begin(), repeats.end());
}

}  // namespace

// Without the extension, so that a RAW and its JPEG stay together.
bool is_in_shard(const std::string& path, const catalog::Shard& shard) {
  if (shard.count == 1) return true;
  const std::string stem = fs::path(path).replace_extension();
  return checksum(std::as_bytes(std::span(stem))) % shard.count + 1 ==
         static_cast<unsigned>(shard.number);
}

Scan scan_roots(const std::vector<std::string>& roots, const ScanOptions& options,
                const Monitor& monitor) {
  Scanner scanner(options, monitor);
  for (const std::string& root : roots) scanner.scan_root(root);
  std::erase_if(scanner.result.unreadable,
                [&](const auto& entry) { return !is_in_shard(entry.path, options.shard); });
  sort_without_repeats(scanner.result.files);
  sort_without_repeats(scanner.result.unreadable);
  return std::move(scanner.result);
}

}  // namespace quadrat
