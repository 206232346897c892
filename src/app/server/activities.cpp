#include "app/server/activities.h"

namespace quadrat::server {

Activities::Entry::Entry(Activities& activities, std::string_view command)
    : activities_(activities) {
  const std::scoped_lock lock(activities_.mutex_);
  progress_ = activities_.all_.insert(activities_.all_.end(), {.command = std::string(command)});
}

Activities::Entry::~Entry() {
  const std::scoped_lock lock(activities_.mutex_);
  activities_.all_.erase(progress_);
}

Monitor Activities::Entry::watch(Monitor monitor) {
  monitor.on_progress = [this](std::string_view stage, double done, double total) {
    const std::scoped_lock lock(activities_.mutex_);
    progress_->stage = stage;
    progress_->done = done;
    progress_->total = total;
  };
  return monitor;
}

std::list<Activities::Progress> Activities::list() const {
  const std::scoped_lock lock(mutex_);
  std::list<Progress> reported = all_;
  reported.remove_if([](const Progress& each) { return each.stage.empty(); });
  return reported;
}

}  // namespace quadrat::server
