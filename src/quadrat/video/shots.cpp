#include "quadrat/video/shots.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace quadrat::video {
namespace {

// Novelties.
constexpr float kLeastCut = 0.25F;
constexpr float kCutMargin = 0.13F;  // above the usual novelty nearby
constexpr float kSureCut = 0.7F;     // whatever is usual
constexpr float kLeastDissolve = 0.42F;

// Seconds.
constexpr double kHorizon = 2;  // how far the window reaches to each side of the frame being judged
constexpr double kLongestFlash = 0.3;
constexpr double kFadeStep = 0.25;
constexpr double kDissolveRadii[] = {0.15, 0.3, 0.55, 1};

constexpr int kNeighbours = 5;  // samples on each side that say what novelty is usual

}  // namespace

bool ShotDetector::push(double time, const Glimpse& glimpse) {
  constexpr float kUnchanged = 0.5F;  // grey levels; spares the search for motion
  float change = 0;
  float change_before = 0;
  if (!window_.empty() && difference(window_.back().glimpse, glimpse) > kUnchanged) {
    change = novelty(window_.back().glimpse, glimpse);
    change_before = window_.back().novelty;
  }
  window_.push_back({.time = time, .glimpse = glimpse, .novelty = change});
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

void ShotDetector::look_for_dissolve(int i) {
  Sample& middle = window_[i];
  for (const double radius : kDissolveRadii) {
    const int first = at_offset(i, -radius);
    const int last = at_offset(i, radius);
    if (first == i || last == i) continue;
    const Glimpse& before = window_[first].glimpse;
    const Glimpse& after = window_[last].glimpse;
    if (before.is_blank() || after.is_blank()) continue;
    const auto [share, residual, energy] = as_mixture(middle.glimpse, before, after);
    if (std::abs(share - 0.5F) > 0.15F || residual + energy > 1.1F) continue;
    const float change = novelty(before, after);
    if (change < kLeastDissolve) continue;
    middle.dissolve = std::max(middle.dissolve, 1 - residual - std::abs(share - 0.5F));
    for (int j = first + 1; j < last; ++j) {
      const float mixed = as_mixture(window_[j].glimpse, before, after).share;
      window_[j].mixed |= std::abs(mixed - 0.5F) < 0.35F;
    }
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

// Another cut or a flash may be among the neighbours, so the largest two do not count as usual.
bool ShotDetector::stands_out(float novelty, int i) const {
  if (novelty < kLeastCut) return false;
  std::vector<float> nearby;
  for (int j = std::max(1, i - kNeighbours); j < std::min(count(), i + kNeighbours + 1); ++j) {
    if (j != i) nearby.push_back(window_[j].novelty);
  }
  std::ranges::sort(nearby, std::greater());
  const float usual = nearby.empty() ? 0 : nearby[nearby.size() / 4];
  return novelty > std::min(usual + kCutMargin, kSureCut);
}

// The sample at which the picture before sample `i` comes back; 0 if it does not come back soon.
int ShotDetector::end_of_flash(int i) const {
  const Glimpse& before = window_[i - 1].glimpse;
  const float jump = difference(before, window_[i].glimpse);
  for (int j = i + 1; j < count() && window_[j].time - window_[i].time <= kLongestFlash; ++j) {
    const Glimpse& later = window_[j].glimpse;
    if (difference(before, later) < 0.5F * jump && novelty(before, later) < kSureCut) return j;
  }
  return 0;
}

bool ShotDetector::is_cut(int i) const {
  return !window_[i].mixed && !window_[i - 1].mixed && stands_out(window_[i].novelty, i);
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
         novelty(window_[i].glimpse, window_[std::max(i, count() - 2)].glimpse) < kLeastDissolve;
}

// Whether the picture that starts to appear at sample `i` is another than the one that vanished.
bool ShotDetector::differs_across_blank(int i) const {
  if (!last_clear_) return false;
  const bool brief = window_[i].time - last_clear_->time <= kLongestFlash + 0.1;
  int clear = i;
  while (!brief && is_brightening(clear)) ++clear;
  const float change = novelty(last_clear_->glimpse, window_[clear].glimpse);
  return brief ? change > kLeastDissolve && stands_out(change, i) : change > kLeastCut;
}

Verdict ShotDetector::judge(int i) {
  constexpr float kLeastFlash = 12;  // grey levels
  const Sample& sample = window_[i];
  Verdict verdict{.time = sample.time, .poor = true};
  if (i > 0 && sample.time > flash_until_ &&
      difference(window_[i - 1].glimpse, sample.glimpse) > kLeastFlash) {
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
    const bool faint =
        (fading_in_ && contrast(i - 1) < 0.6F * contrast(i) && contrast(i - 1) < 12) ||
        (fading_out && contrast(i) < 12);
    verdict.starts_shot = (!faint && is_cut(i)) || is_dissolve(i);
    if (verdict.starts_shot) fading_in_ = false;
  }
  fading_in_ = fading_in_ && is_brightening(i);
  verdict.poor = fading_in_ || fading_out || sample.mixed;
  if (verdict.starts_shot) shot_start_ = sample.time;
  if (!verdict.poor) last_clear_ = sample;
  return verdict;
}

}  // namespace quadrat::video
