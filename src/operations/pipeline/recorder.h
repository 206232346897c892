#pragma once

#include <unordered_map>
#include <unordered_set>

#include "operations/pipeline/absences.h"
#include "operations/pipeline/first_pass.h"
#include "quadrat/indexing/index.h"

namespace quadrat {

// Writes readings to the catalogue, telling new files from changed and moved ones.
class Recorder {
 public:
  // `files` are all that will be read.
  Recorder(const ExtractSettings& settings, std::span<const FoundFile> files, IndexReport& report,
           const Monitor& monitor)
      : settings_(settings), absences_(files), report_(report), monitor_(monitor) {}

  void record(catalog::Database& database, const Reading& reading);

  // Of a root that has moved, drops the files which an earlier run took for copied.
  void finish(catalog::Database& database);

  // Counts as updated those of the files that have so far been counted as unchanged.
  void note_gains(std::span<const std::string> paths);

 private:
  catalog::Content record_look(catalog::Database& database, const Reading& reading,
                               const std::optional<catalog::Content>& before);
  void record_failure(catalog::Database& database, const Reading& reading);
  void record_arrival(catalog::Database& database, const std::string& path,
                      const catalog::Content& content);

  const ExtractSettings& settings_;
  Absences absences_;
  IndexReport& report_;
  const Monitor& monitor_;
  std::unordered_map<catalog::ContentId, std::vector<std::string>> vanished_paths_;
  std::unordered_set<catalog::ContentId> new_looks_;
  std::unordered_set<std::string> changed_paths_;  // those counted as added, moved or updated
};

}  // namespace quadrat
