#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "quadrat/video/picture.h"

namespace quadrat::video {

// A frame that may become a key frame.
struct Candidate {
  double time = 0;
  double since = 0;  // from when on the video looks more like this than like the candidate before
  bool poor = false;
  Glimpse glimpse;
  Image preview;
  std::vector<float> vector;
  std::optional<Picture> picture;  // only if the caller wants more than the preview
};

// A key frame, and the part [start, end) of its shot that it stands for.
struct Stretch {
  Candidate key;
  double start = 0;
  double end = 0;
};

// Covers a shot with few key frames: the transform T3 of Guldogan, Gabbouj and Guldogan, "Visual
// Media Retrieval Using Transform-Based Layered Query Scheme", which leaves the method open.
// A stretch grows for as long as one of its frames is within a distance of 1 of all the others;
// its key frame is the one whose farthest is nearest. Memory is bounded.
class KeyframeChooser {
 public:
  using Distance = std::function<float(const Candidate&, const Candidate&)>;

  KeyframeChooser(Distance distance, std::function<void(Stretch)> on_stretch);

  // Candidates come in order of time. A poor one is chosen only if its shot has no other.
  void add(Candidate candidate);

  // The next shot starts at `time`. Does nothing, and returns false, if no candidate has come.
  bool end_shot(double time);

 private:
  struct Member {
    Candidate candidate;
    float reach = 0;  // the distance to the farthest frame of the stretch
    float step = 0;   // the distance to the member before
  };

  void end_stretch(double time);
  void drop_most_redundant();

  Distance distance_;
  std::function<void(Stretch)> on_stretch_;
  std::vector<Member> members_;
  std::optional<Candidate> best_poor_;
  double start_ = 0;
};

}  // namespace quadrat::video
