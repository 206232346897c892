#pragma once

#include <map>
#include <mutex>
#include <set>
#include <span>

#include "methods/copies/clusters.h"
#include "methods/copies/merits.h"
#include "quadrat/collection/collection.h"
#include "storage/catalog/files.h"

namespace quadrat {

// A content, and one of the files that have it.
struct Subject {
  catalog::ContentId content = 0;
  std::string path;
  Size size;
  double duration = 0;
  std::optional<std::int64_t> taken;
  Kind kind = Kind::picture;
  std::vector<double> frame_times;  // of the key frames; zeros for a picture's pages
};

// Judges contents in pairs, with the help of workers, and remembers its verdicts. Pictures are
// judged by their thumbnails, and where those may deceive, by their files. Videos that may be
// copies are read. Subjects go by their positions. Thread-safe.
class Examiner {
 public:
  // The subjects come in order of kind, and must outlive this. Their paths may be replaced between
  // calls.
  Examiner(Collection& collection, catalog::Database& database, std::span<const Subject> subjects);

  // Comes first.
  std::vector<copies::Cluster> find_clusters(const Monitor& monitor);

  bool are_copies(std::uint32_t first, std::uint32_t second, const Monitor& monitor);

  // What each of two copies holds that the other lacks. Reads their files.
  copies::Balance weigh(std::uint32_t first, std::uint32_t second, const Monitor& monitor);

  // Tells of the files that could not be read.
  void report(const Monitor& monitor) const;

 private:
  struct Verdict {
    std::vector<copies::Affine> maps;  // one for each page; empty unless the two are copies
    std::optional<copies::Balance> balance;
  };

  void sketch(std::size_t subject);
  Bytes thumbnail(std::size_t subject, int frame);
  Verdict verdict_on(copies::Pair pair, const Monitor& monitor);
  Verdict judge_pictures(copies::Pair pair, const Monitor& monitor);
  Verdict judge_videos(copies::Pair pair, const Monitor& monitor);
  copies::Balance weigh_files(copies::Pair pair, const Verdict& verdict, const Monitor& monitor);

  Collection& collection_;
  catalog::Database& database_;
  ExtractSettings settings_;
  std::span<const Subject> subjects_;
  std::vector<copies::Sketch> sketches_;

  std::mutex mutex_;  // for the database and what follows
  std::map<copies::Pair, Verdict> verdicts_;
  std::set<std::string> warnings_;
  std::size_t unchecked_pairs_ = 0;
  std::string unchecked_cause_;  // of the last of them
};

}  // namespace quadrat
