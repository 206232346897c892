#include "quadrat/indexing/forget.h"

#include "base/json.h"
#include "base/text.h"
#include "quadrat/commands/command.h"

namespace quadrat::commands {
namespace {

class ForgetCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_many("paths", "PATH", paths_, "Folders and files; they stay on disk").positional();
    options.add("only_root", "", only_root_,
                "Only undo `index PATH`: keep every mark, and the files that another root covers");
    options.add_consent();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    const ForgetReport report = (only_root_ ? drop_roots : forget)(collection, paths_, monitor);
    return {{"files", report.files}, {"marks", report.marks}};
  }

  std::string text(const Json& result) const override {
    return fmt::format("Forgot {} and {}\n", count_of(result["files"], "file"),
                       count_of(result["marks"], "mark"));
  }

 private:
  std::vector<std::filesystem::path> paths_;
  bool only_root_ = false;
};

}  // namespace

std::unique_ptr<Command> make_forget() { return std::make_unique<ForgetCommand>(); }

}  // namespace quadrat::commands
