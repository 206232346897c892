#include "worker/video/shots.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace quadrat::video {
namespace {

// Novelties.
constexpr float kLeastCut = 0.33F;
constexpr float kCutMargin = 0.13F;  // above the usual novelty nearby
constexpr float kClearCut = 0.47F;   // below this, a cut needs more evidence
constexpr float kSureCut = 0.7F;     // whatever is usual
constexpr float kUnrelated = 0.42F;  // between frames that are not neighbours

// Grey levels.
constexpr float kUnchanged = 0.5F;
constexpr float kLeastCutStep = 3;
constexpr float kLeastDissolve = 8;
constexpr float kLeastFlashStep = 12;
constexpr float kFaintContrast = 12;

// Seconds.
constexpr double kHorizon = 2;  // how far the window reaches to each side of the frame being judged
constexpr double kShortestShot = 0.1;
constexpr double kLongestFlash = 0.3;
constexpr double kFadeStep = 0.25;
constexpr double kDissolveRadii[] = {0.15, 0.3, 0.55, 1};

constexpr int kNeighbours = 5;  // samples on each side that say what novelty is usual

}  // namespace

bool ShotDetector::push(double time, const Glimpse& glimpse) {
  Sample sample{.time = time, .glimpse = glimpse};
  float change_before = 0;
  if (!window_.empty()) {
    sample.step = difference(window_.back().glimpse, glimpse);
    if (sample.step > kUnchanged) sample.novelty = novelty(window_.back().glimpse, glimpse);
    change_before = window_.back().novelty;
  }
  const float change = sample.novelty;
  window_.push_back(sample);
  while (has_future(next_to_unmix_, kHorizon / 2)) look_for_dissolve(next_to_unmix_++);
  return change > kSureCut || (change > kLeastCut && change > change_before + kCutMargin / 2);
}

void ShotDetector::finish() {
  finished_ = true;
  while (next_to_unmix_ < count()) look_for_dissolve(next_to_unmix_++);
}

std::optional<Verdict> ShotDetector::pop() {
  const bool ready = has_future(next_to_judge_, kHorizon) && next_to_judge_ + kNeighbours < count();
  if (next_to_judge_ == count() || !(ready || finished_)) return std::nullopt;
  const Verdict verdict = judge(next_to_judge_++);
  while (next_to_judge_ > kNeighbours + 1 && window_.front().time < verdict.time - kHorizon / 2) {
    window_.pop_front();
    --next_to_judge_;
    --next_to_unmix_;
  }
  return verdict;
}

bool ShotDetector::has_future(int i, double seconds) const {
  return i < count() && window_.back().time >= window_[i].time + seconds;
}

// The sample nearest to `seconds` after sample `i`.
int ShotDetector::at_offset(int i, double seconds) const {
  const double time = window_[i].time + seconds;
  const int step = seconds < 0 ? -1 : 1;
  const auto error = [&](int j) { return std::abs(window_[j].time - time); };
  while (i + step >= 0 && i + step < count() && error(i + step) < error(i)) i += step;
  return i;
}

// Whether one step makes most of the `change` between two samples, as at a cut or a flash.
bool ShotDetector::has_jump(int first, int last, float change) const {
  std::vector<float> steps;
  for (int j = first + 1; j <= last; ++j) steps.push_back(window_[j].step);
  std::ranges::sort(steps);
  return steps.back() > 0.5F * change && steps.back() > 2 * steps[steps.size() * 2 / 3];
}

// How clearly sample `i` is half of sample `first` and half of `last`; 0 if it is not. Mixing two
// unrelated pictures halves the energy of their edges, so the cheap tests ask for that.
float ShotDetector::mixedness(int first, int i, int last) const {
  const Glimpse& before = window_[first].glimpse;
  const Glimpse& middle = window_[i].glimpse;
  const Glimpse& after = window_[last].glimpse;
  if (first == i || last == i || before.is_blank() || after.is_blank()) return 0;
  const float ends = (before.energy() + after.energy()) / 2;
  if (middle.energy() < 0.2F * ends || middle.energy() > 0.8F * ends) return 0;
  const float change = difference(before, after);
  if (change < kLeastDissolve || has_jump(first, last, change)) return 0;
  const auto [share, residual, energy, kinship] = as_mixture(middle, before, after);
  const float imbalance = std::abs(share - 0.5F);
  if (imbalance > 0.25F || residual > 0.45F || energy < 0.25F || residual + energy > 1.05F)
    return 0;
  if (kinship > 0.4F || novelty(before, after) < kUnrelated) return 0;
  return 2 - residual - imbalance - std::abs(energy - 0.5F);
}

void ShotDetector::look_for_dissolve(int i) {
  for (const double radius : kDissolveRadii) {
    window_[i].dissolve = mixedness(at_offset(i, -radius), i, at_offset(i, radius));
    if (window_[i].dissolve <= 0) continue;
    const int last = at_offset(i, radius / 2);
    for (int j = at_offset(i, -radius / 2); j <= last; ++j) window_[j].mixed = true;
    return;
  }
}

bool ShotDetector::is_dissolve(int i) const {
  if (window_[i].dissolve <= 0 || window_[i].time - shot_start_ < 0.5) return false;
  const auto first = window_.begin() + at_offset(i, -0.8);
  const auto last = window_.begin() + at_offset(i, 0.8) + 1;
  const bool blank = std::any_of(first, last, [](const Sample& s) { return s.glimpse.is_blank(); });
  return !blank &&
         std::ranges::max_element(first, last, {}, &Sample::dissolve) - window_.begin() == i;
}

// Another cut or a flash may be among the neighbours, so the largest two do not count.
float ShotDetector::usual(float Sample::* measure, int i) const {
  std::vector<float> nearby;
  for (int j = std::max(1, i - kNeighbours); j < std::min(count(), i + kNeighbours + 1); ++j) {
    if (j != i) nearby.push_back(window_[j].*measure);
  }
  std::ranges::sort(nearby, std::greater());
  return nearby.empty() ? 0 : nearby[nearby.size() / 4];
}

// The sample at which the picture before sample `i` comes back; 0 if it does not come back soon.
int ShotDetector::end_of_flash(int i) const {
  const Glimpse& before = window_[i - 1].glimpse;
  const float motion = window_[i - 1].step;
  if (window_[i].step < std::max(kLeastFlashStep, 1.6F * motion)) return 0;
  const float same_scene = std::min(kUnrelated, usual(&Sample::novelty, i) + 2 * kCutMargin);
  for (int j = i + 1; j < count() && window_[j].time - window_[i].time <= kLongestFlash; ++j) {
    const Glimpse& later = window_[j].glimpse;
    const float left = difference(before, later);
    if (left > 0.5F * window_[i].step + 0.5F * motion) continue;
    if (left < 2 * motion || left < 0.1F * window_[i].step || novelty(before, later) < same_scene)
      return j;
  }
  return 0;
}

bool ShotDetector::is_cut(int i) const {
  const Sample& sample = window_[i];
  if (sample.novelty < kLeastCut || sample.step < kLeastCutStep) return false;
  if (sample.mixed || window_[i - 1].mixed) return false;
  if (sample.time - shot_start_ < kShortestShot) return false;
  const float usual_step = usual(&Sample::step, i);
  if (sample.step < 0.4F * usual_step) return false;  // a pan has come to plain ground
  const bool is_clear = sample.novelty >= kClearCut || sample.step >= 2 * usual_step;
  const float margin = is_clear ? kCutMargin : 2 * kCutMargin;
  return sample.novelty > std::min(usual(&Sample::novelty, i) + margin, kSureCut);
}

bool ShotDetector::is_brightening(int i) const {
  const int later = std::min(std::max(at_offset(i, kFadeStep), i + 1), count() - 1);
  return contrast(later) > 1.04F * contrast(i);
}

bool ShotDetector::is_fading_out(int i) const {
  if (contrast(i) > 0.96F * contrast(std::min(at_offset(i, -kFadeStep), i - 1))) return false;
  for (int j = i + 1; j < count() && contrast(j) < 1.02F * contrast(j - 1); ++j) {
    if (window_[j].glimpse.is_blank()) return true;
  }
  return finished_ && contrast(count() - 1) < 0.25F * contrast(i) &&
         novelty(window_[i].glimpse, window_[std::max(i, count() - 2)].glimpse) < kUnrelated;
}

// Whether the picture that starts to appear at sample `i` is another than the one that vanished.
bool ShotDetector::differs_across_blank(int i) const {
  if (!last_clear_) return false;

  int clear = i;
  while (is_brightening(clear)) ++clear;
  // Footage that is almost blank slips in and out of being so.
  if (std::max(contrast(clear), last_clear_->glimpse.contrast()) < kFaintContrast / 2 &&
      difference(last_clear_->glimpse, window_[clear].glimpse) < kLeastFlashStep)
    return false;
  return novelty(last_clear_->glimpse, window_[clear].glimpse) > kLeastCut;
}

Verdict ShotDetector::judge(int i) {
  const Sample& sample = window_[i];
  Verdict verdict{.time = sample.time, .poor = true};
  if (i > 0 && sample.time > flash_until_) {
    if (const int end = end_of_flash(i)) flash_until_ = window_[end].time;
  }
  if (sample.time < flash_until_) return verdict;
  if (sample.glimpse.is_blank()) {
    after_blank_ = fading_in_ = true;
    return verdict;
  }

  const bool fading_out = i > 0 && is_fading_out(i);
  if (std::exchange(after_blank_, false)) {
    verdict.starts_shot = differs_across_blank(i);
  } else if (i > 0 && sample.time > flash_until_) {
    // Close to blank, noise makes neighbours look unrelated.
    const bool faint =
        (fading_in_ && contrast(i - 1) < 0.6F * contrast(i) && contrast(i - 1) < kFaintContrast) ||
        (fading_out && contrast(i) < kFaintContrast);
    verdict.starts_shot = (!faint && is_cut(i)) || is_dissolve(i);
    if (verdict.starts_shot) fading_in_ = false;
  }
  fading_in_ = fading_in_ && is_brightening(i);
  verdict.poor = fading_in_ || fading_out || sample.mixed;
  if (verdict.starts_shot) shot_start_ = sample.time;
  if (!verdict.poor || (fading_in_ && contrast(i) >= kFaintContrast)) last_clear_ = sample;
  return verdict;
}

}  // namespace quadrat::video
