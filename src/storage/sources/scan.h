#pragma once

#include <set>
#include <string>
#include <vector>

#include "quadrat/base/monitor.h"
#include "storage/catalog/files.h"
#include "storage/catalog/settings.h"

namespace quadrat {

struct FoundFile {
  std::string path;
  catalog::Stamp stamp;
  bool expected = true;  // whether it is a failure if this is no picture or video
  bool may_have_sidecars = true;
};

struct Scan {
  std::vector<FoundFile> files;                  // in order of path
  std::vector<catalog::SkippedFile> unreadable;  // what is there, but could not be looked at
  std::vector<std::string> unknown_below;        // paths under which absence proves nothing
  std::vector<std::string> mount_points;
  std::set<std::string> used_excludes;  // those that left something out
};

struct ScanOptions {
  std::vector<std::string> excludes;  // globs, matched against the end of a path below its root
  std::filesystem::path collection;   // never entered
  catalog::Shard shard;
};

bool is_in_shard(const std::string& path, const catalog::Shard& shard);

// Lists the files under the roots that may be pictures or videos. Links to folders are not
// followed.
Scan scan_roots(const std::vector<std::string>& roots, const ScanOptions& options,
                const Monitor& monitor);

}  // namespace quadrat
