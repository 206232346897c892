#include "app/commands/progress.h"

#include <cmath>

#include "base/json.h"
#include "base/text.h"
#include "operations/analysis/progress.h"

namespace quadrat::commands {

Json json_of(std::span<const AnalysisProgress> analyses) {
  Json json = Json::array();
  for (const auto& [name, done, failed, total] : analyses) {
    json.push_back({{"name", name}, {"done", done}, {"failed", failed}, {"total", total}});
  }
  return json;
}

std::string progress_text(const Json& analysis) {
  const std::size_t failed = analysis["failed"];
  return fmt::format("{} {} of {}{}", analysis["name"].get<std::string>(),
                     fmt::group_digits(analysis["done"].get<std::size_t>()),
                     count_of(analysis["total"], "file"),
                     failed > 0 ? fmt::format(", {} failed", fmt::group_digits(failed)) : "");
}

std::string rough_duration(double seconds) {
  if (seconds < 90) return fmt::format("{:.0f} s", std::ceil(seconds));
  return seconds < 5400 ? fmt::format("{:.0f} min", seconds / 60)
                        : fmt::format("{:.1f} h", seconds / 3600);
}

void add_progress(Json& result, Collection& collection, std::span<const std::int64_t> in_view,
                  const Monitor& monitor) {
  Progress progress =
      collection.exists() ? read_progress(collection.read().database()) : Progress();
  std::erase_if(progress.analyses, [](const auto& one) { return one.done == one.total; });
  result["unfinished"] = progress.is_unfinished;
  result["analyses"] = json_of(progress.analyses);
  if (progress.is_unfinished) {
    monitor.warn("indexing has not finished, so some files may be missing from this answer");
  }
  if (!progress.analyses.empty() && !in_view.empty()) draw_attention_to(collection, in_view);
}

}  // namespace quadrat::commands
