#include "worker/jobs/items.h"

#include <filesystem>

namespace quadrat::jobs {
namespace {

struct Identity {
  std::filesystem::path path;
  std::optional<int> page;
  std::optional<double> time;
  std::filesystem::file_time_type modified;
  std::uintmax_t size = 0;
  ExtractSettings settings;

  bool operator==(const Identity&) const = default;
};

struct LastItem {
  Identity identity;
  std::shared_ptr<media::PixelSource> source;
  const Monitor* monitor = nullptr;  // of the job at hand
};

}  // namespace

OpenItem open_item(const Address& item, const ExtractSettings& settings, const Monitor& monitor) {
  static LastItem last;
  std::error_code ignored;  // opening names the cause
  Identity identity{item.path,
                    item.page,
                    item.time,
                    std::filesystem::last_write_time(item.path, ignored),
                    std::filesystem::file_size(item.path, ignored),
                    settings};
  last.monitor = &monitor;
  if (!last.source || last.identity != identity) {
    last.source.reset();
    last.source = analysers::open_item(item, settings,
                                       {.on_progress = [](double) { last.monitor->check(); }});
    last.identity = std::move(identity);
  }
  return {last.source, analysers::region_of(item, last.source->info().size)};
}

}  // namespace quadrat::jobs
