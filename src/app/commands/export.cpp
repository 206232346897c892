#include "quadrat/search/export.h"

#include "base/files.h"
#include "base/json.h"
#include "quadrat/commands/command.h"

namespace quadrat::commands {
namespace {

class ExportCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("item", "ITEM", item_, "A picture, a patch, a moment or a stretch of video")
        .positional();
    options.add("out", "FILE", out_, "A still (.jpg, .png) or a clip (.mp4, .webm)");
    options.add("max_side", "PIXELS", max_side_, "Reduce the longer side to this");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (!item_) throw UsageError("name an item to export");
    if (out_.empty()) throw UsageError("out: name the file to write");
    const Exported exported = export_item(collection, *item_, out_, max_side_, monitor);
    Json result{{"item", to_string(exported.item)},
                {"out", to_string(Address{absolute_path(out_)})},
                {"width", exported.size.width},
                {"height", exported.size.height}};
    if (exported.duration) result["duration"] = *exported.duration;
    return result;
  }

  std::string text(const Json& result) const override {
    const std::string length = result.contains("duration")
                                   ? fmt::format(", {:.2f} s", result["duration"].get<double>())
                                   : "";
    return fmt::format("Wrote {} ({} × {}{})\n", result["out"].get<std::string>(),
                       result["width"].get<int>(), result["height"].get<int>(), length);
  }

 private:
  std::optional<Address> item_;
  std::filesystem::path out_;
  std::optional<int> max_side_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<ExportCommand>(); }

}  // namespace quadrat::commands
