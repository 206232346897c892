#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "records/moments.h"
#include "worker/video/picture.h"

namespace quadrat::video {

// A frame that may become a key frame.
struct Candidate {
  double time = 0;
  double since = 0;  // from when on the video looks more like this than like the candidate before
  bool poor = false;
  Glimpse glimpse;
  std::vector<float> vector;  // frames look alike if theirs are within a distance of 1
  Image preview;
  std::optional<Picture> picture;  // only if the caller wants more than the preview
};

// A key frame, and the part [start, end) of its shot that it stands for.
struct Stretch {
  Candidate key;
  double start = 0;
  double end = 0;
  std::vector<Moment> moments;  // its other candidates that are not poor; at most 128
};

// Covers a shot with few key frames: the transform T3 of Guldogan, Gabbouj and Guldogan, "Visual
// Media Retrieval Using Transform-Based Layered Query Scheme", which leaves the method open.
//
// A stretch grows for as long as one of its frames, its key frame, looks like all the others and
// shows the same ground. Unless the camera has turned to something else, it lasts at least
// `shortest_stretch`, so that a busy scene before a fixed camera does not flood the collection.
class KeyframeChooser {
 public:
  static constexpr double kShortestStretch = 6;  // seconds

  explicit KeyframeChooser(std::function<void(const Stretch&)> on_stretch,
                           double shortest_stretch = kShortestStretch);

  // Candidates come in order of time. A poor one is chosen only if its shot has no other.
  void add(Candidate candidate);

  // The next shot starts at `time`. Does nothing, and returns false, if no candidate has come.
  bool end_shot(double time);

 private:
  void end_stretch(double time);
  std::size_t choose_key() const;
  void drop_most_redundant();
  void remember(const Candidate& candidate);

  std::function<void(const Stretch&)> on_stretch_;
  double shortest_stretch_;
  std::vector<Candidate> members_;              // a bounded sample of the open stretch
  std::vector<Moment> moments_;                 // a larger one, of vectors alone
  std::deque<std::vector<float>> recent_keys_;  // of this shot
  std::optional<Candidate> best_poor_;
  double start_ = 0;
};

}  // namespace quadrat::video
