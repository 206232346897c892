#include "quadrat/video/keyframes.h"

#include <algorithm>
#include <utility>

namespace quadrat::video {
namespace {

constexpr std::size_t kMostMembers = 12;

}  // namespace

KeyframeChooser::KeyframeChooser(Distance distance, std::function<void(Stretch)> on_stretch)
    : distance_(std::move(distance)), on_stretch_(std::move(on_stretch)) {}

void KeyframeChooser::add(Candidate candidate) {
  if (candidate.poor) {
    if (!best_poor_ || candidate.glimpse.contrast() > best_poor_->glimpse.contrast()) {
      best_poor_ = std::move(candidate);
    }
    return;
  }
  Member newcomer{.candidate = std::move(candidate)};
  std::vector<float> reaches;
  for (const Member& member : members_) {
    newcomer.step = distance_(member.candidate, newcomer.candidate);
    newcomer.reach = std::max(newcomer.reach, newcomer.step);
    reaches.push_back(std::max(member.reach, newcomer.step));
  }
  if (newcomer.reach > 1 && std::ranges::min(reaches) > 1) {
    end_stretch(newcomer.candidate.since);
    newcomer.reach = 0;
  }
  for (std::size_t i = 0; i < members_.size(); ++i) members_[i].reach = reaches[i];
  members_.push_back(std::move(newcomer));
  if (members_.size() > kMostMembers) drop_most_redundant();
}

bool KeyframeChooser::end_shot(double time) {
  if (members_.empty() && best_poor_) members_.push_back({.candidate = std::move(*best_poor_)});
  best_poor_.reset();
  if (members_.empty()) return false;
  end_stretch(time);
  return true;
}

void KeyframeChooser::end_stretch(double time) {
  Member& centre = *std::ranges::min_element(members_, {}, &Member::reach);
  on_stretch_({std::move(centre.candidate), std::exchange(start_, time), time});
  members_.clear();
}

// The one that is most like the member before it; never the first, the last or the centre.
void KeyframeChooser::drop_most_redundant() {
  const auto centre = std::ranges::min_element(members_, {}, &Member::reach);
  auto redundant = members_.end();
  for (auto member = members_.begin() + 1; member + 1 != members_.end(); ++member) {
    if (member != centre && (redundant == members_.end() || member->step < redundant->step)) {
      redundant = member;
    }
  }
  const auto following = members_.erase(redundant);
  following->step = distance_((following - 1)->candidate, following->candidate);
}

}  // namespace quadrat::video
