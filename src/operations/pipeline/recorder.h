#pragma once

#include <unordered_map>

#include "operations/pipeline/absences.h"
#include "operations/pipeline/intake.h"
#include "quadrat/indexing/index.h"

namespace quadrat {

// Equal for two tries at a file if the second must end as the first did.
std::string attempt_at(const FoundFile& file, const catalog::Recipe& recipe);

// Writes readings to the catalogue, telling new files from changed and moved ones.
class Recorder {
 public:
  // `files` are all that will be read.
  Recorder(catalog::Recipe recipe, std::span<const FoundFile> files, IndexReport& report,
           const Monitor& monitor)
      : recipe_(std::move(recipe)), absences_(files), report_(report), monitor_(monitor) {}

  void record(catalog::Database& database, const Reading& reading);

  // Of a root that has moved, drops the files which an earlier run took for copied.
  void finish(catalog::Database& database);

 private:
  void record_failure(catalog::Database& database, const Reading& reading);
  void record_arrival(catalog::Database& database, const std::string& path,
                      const catalog::Content& content);

  catalog::Recipe recipe_;
  Absences absences_;
  IndexReport& report_;
  const Monitor& monitor_;
  std::unordered_map<catalog::ContentId, std::vector<std::string>> vanished_paths_;
};

}  // namespace quadrat
