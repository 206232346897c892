#pragma once

#include <cstddef>
#include <deque>
#include <optional>

#include "worker/video/glimpse.h"

namespace quadrat::video {

// What a frame is to its shot.
struct Verdict {
  double time = 0;
  bool starts_shot = false;  // never the first frame of the video
  bool poor = false;         // blank, faded, lit by a flash, or a mixture of two shots
};

// Finds cuts, fades and dissolves in a stream of frames, from a window of a few seconds.
//
// A cut is a novelty that stands out from those around it, which a pan's does not, and that lasts,
// which a flash does not. A dissolve is a frame that is a mixture of two unlike frames around it.
// Blank frames belong to the shot before them, or to the first.
class ShotDetector {
 public:
  // Frames come in order of time, up to about 30 a second. Returns whether this one may prove to
  // follow a cut.
  bool push(double time, const Glimpse& glimpse);

  // No more frames will come.
  void finish();

  // One verdict for each frame, in order, about two seconds after the frame was pushed.
  std::optional<Verdict> pop();

 private:
  struct Sample {
    double time = 0;
    Glimpse glimpse;
    float step = 0;      // the difference from the sample before
    float novelty = 0;   // likewise
    float dissolve = 0;  // how clearly this is the middle of one; 0 if it is not
    bool mixed = false;
  };

  int count() const { return static_cast<int>(window_.size()); }
  bool has_future(int i, double seconds) const;
  int at_offset(int i, double seconds) const;
  float contrast(int i) const { return window_[i].glimpse.contrast(); }

  bool has_jump(int first, int last, float change) const;
  float mixedness(int first, int i, int last) const;
  void look_for_dissolve(int i);
  bool is_dissolve(int i) const;
  float usual(float Sample::* measure, int i) const;
  int end_of_flash(int i) const;
  bool is_cut(int i) const;
  bool is_brightening(int i) const;
  bool is_fading_out(int i) const;
  bool differs_across_blank(int i) const;
  Verdict judge(int i);

  std::deque<Sample> window_;
  int next_to_judge_ = 0;
  int next_to_unmix_ = 0;
  bool finished_ = false;

  std::optional<Sample> last_clear_;  // the latest sample that showed its scene well
  bool after_blank_ = false;
  bool fading_in_ = true;
  double flash_until_ = -1;
  double shot_start_ = 0;
};

}  // namespace quadrat::video
