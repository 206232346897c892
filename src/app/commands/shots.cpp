#include "quadrat/search/shots.h"

#include <fmt/ranges.h>

#include "app/commands/table.h"
#include "quadrat/commands/command.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

class ShotsCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("video", "VIDEO", video_, "Any video, indexed or not").positional();
    options.add("storyboard", "OUT.jpg", storyboard_, "Draw the key frames as one picture");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (!video_) throw UsageError("name a video");
    if (*video_ != Address{video_->path}) {
      throw UsageError("{}: name the whole video, not a part of it", to_string(*video_));
    }
    const MediaInfo info = find_shots(collection, video_->path, storyboard_, monitor);
    return {{"item", to_string(*video_)},
            {"width", info.size.width},
            {"height", info.size.height},
            {"duration", info.duration},
            {"shots", info.shots}};
  }

  std::string text(const Json& result) const override {
    Table table("rrrl");
    table.add({"shot", "start", "end", "key frames"});
    int number = 0;
    for (const Shot& shot : result["shots"].get<std::vector<Shot>>()) {
      table.add({std::to_string(++number), fmt::format("{:.3f}", shot.start),
                 fmt::format("{:.3f}", shot.end),
                 fmt::format("{:.3f}", fmt::join(shot.keyframes, " "))});
    }
    return table.str();
  }

 private:
  std::optional<Address> video_;
  std::filesystem::path storyboard_;
};

}  // namespace

std::unique_ptr<Command> make_shots() { return std::make_unique<ShotsCommand>(); }

}  // namespace quadrat::commands
