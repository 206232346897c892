#include "app/server/indexer.h"

#include "app/server/http.h"

namespace quadrat::server {
namespace {

constexpr std::size_t kMostWarnings = 100;

}  // namespace

Indexer::~Indexer() {
  stop();
  if (thread_.joinable()) thread_.join();
}

std::future<Json> Indexer::start(Run run, Json options) {
  const std::scoped_lock lock(mutex_);
  if (progress_.running) {
    throw Refusal(Status::conflict, "indexing is under way; try again when it has ended");
  }
  if (thread_.joinable()) thread_.join();
  stopping_ = false;
  progress_ = {.running = true, .stage = "Starting", .options = std::move(options)};
  std::packaged_task<Json()> task([this, run = std::move(run)] { return watch(run); });
  std::future<Json> result = task.get_future();
  thread_ = std::thread(std::move(task));
  return result;
}

Indexer::Progress Indexer::progress() const {
  const std::scoped_lock lock(mutex_);
  return progress_;
}

void Indexer::report_to(const Monitor& monitor) {
  std::unique_lock lock(mutex_);
  const std::vector<std::string> messages = std::exchange(untold_, {});
  lock.unlock();
  for (const std::string& message : messages) monitor.warn(message);
  if (const Progress now = progress(); now.running && monitor.on_progress) {
    monitor.on_progress(now.stage, now.done, now.total);
  }
}

Json Indexer::watch(const Run& run) {
  const auto note_progress = [this](std::string_view stage, double done, double total) {
    const std::scoped_lock lock(mutex_);
    progress_.stage = stage;
    progress_.done = done;
    progress_.total = total;
  };
  const auto note_warning = [this](const std::string& message) {
    const std::scoped_lock lock(mutex_);
    untold_.push_back(message);
    if (progress_.warnings.size() < kMostWarnings) progress_.warnings.push_back(message);
  };
  try {
    Json result = run({note_progress, note_warning, [this] { return stopping_.load(); }});
    finish(result);
    return result;
  } catch (const Cancelled&) {
    finish(nullptr);
    throw;
  } catch (const std::exception& error) {
    finish(nullptr, error.what());
    throw;
  }
}

void Indexer::finish(Json result, const std::string& failure) {
  const std::scoped_lock lock(mutex_);
  if (!failure.empty()) untold_.push_back("indexing stopped: " + failure);
  progress_.result = std::move(result);
  progress_.error = failure;
  progress_.running = false;
}

}  // namespace quadrat::server
