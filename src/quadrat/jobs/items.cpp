#include "quadrat/jobs/items.h"

#include <filesystem>

namespace quadrat::jobs {
namespace {

struct Identity {
  std::filesystem::path path;
  std::optional<double> time;
  std::filesystem::file_time_type modified;
  std::uintmax_t size = 0;
  ExtractSettings settings;

  bool operator==(const Identity&) const = default;
};

struct LastItem {
  Identity identity;
  std::shared_ptr<media::PixelSource> source;
  const Send* send = nullptr;  // of the job at hand
};

}  // namespace

ExtractSettings settings_of(const Json& request) {
  return request.value("settings", ExtractSettings{});
}

OpenItem open_item(const Json& address, const ExtractSettings& settings, const Send& send) {
  static LastItem last;
  const Address item = parse_address(address.get<std::string>());
  std::error_code ignored;  // opening names the cause
  Identity identity{item.path, item.time, std::filesystem::last_write_time(item.path, ignored),
                    std::filesystem::file_size(item.path, ignored), settings};
  last.send = &send;
  if (!last.source || last.identity != identity) {
    last.source.reset();
    last.source = extract::open_item(item, settings, {.on_progress = [](double fraction) {
                                       (*last.send)({{"progress", fraction}});
                                     }});
    last.identity = std::move(identity);
  }
  return {last.source, extract::region_of(item, last.source->info().size)};
}

Json naming_item(Job job, const Json& request, const Send& send) {
  const auto named = [&](const std::string& cause) {
    const std::string item = request.at("item");
    const bool has_name = cause.starts_with('/') || cause.find(item) != std::string::npos;
    return has_name ? cause : item + ": " + cause;
  };
  try {
    return job(request, send);
  } catch (const UsageError& error) {
    throw UsageError("{}", named(error.what()));
  } catch (const Error& error) {
    throw Error("{}", named(error.what()));
  }
}

}  // namespace quadrat::jobs
