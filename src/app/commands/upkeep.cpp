// The commands that look after a collection as a whole.

#include "base/json.h"
#include "base/text.h"
#include "quadrat/commands/command.h"
#include "quadrat/indexing/check.h"
#include "quadrat/indexing/merge.h"

namespace quadrat::commands {
namespace {

Json json_of(const RestoreReport& report) {
  return {{"marks", report.marks}, {"classes", report.classes}, {"searches", report.searches}};
}

std::string taught_text(const Json& result) {
  const auto count = [&](const char* plural, std::string_view singular) {
    const auto number = result[plural].get<std::size_t>();
    return fmt::format("{} {}", fmt::group_digits(number), number == 1 ? singular : plural);
  };
  return fmt::format("{}, {} and {}", count("marks", "mark"), count("classes", "class"),
                     count("searches", "search"));
}

class CheckCommand : public Command {
 public:
  void declare(Options&) override {}

  Json run(Collection& collection, const Monitor& monitor) override {
    const CheckReport report = check(collection, monitor);
    return {{"ok", report.problems.empty()},
            {"repaired", report.repaired},
            {"problems", report.problems}};
  }

  std::string text(const Json& result) const override {
    std::string text;
    for (const std::string line : result["repaired"])
      text += "Repaired: " + as_printable(line) + "\n";
    for (const std::string line : result["problems"])
      text += "Damaged: " + as_printable(line) + "\n";
    return text + (failed(result) ? "Save your marks with `quadrat backup`, index into a new "
                                    "collection, and `quadrat restore` them there\n"
                                  : "The collection is sound\n");
  }

  bool failed(const Json& result) const override { return !result["ok"].get<bool>(); }
};

class BackupCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("file", "OUT.json", file_, "The file to write").positional();
    options.add_consent();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (file_.empty()) throw UsageError("name the file to write");
    return json_of(back_up(collection, file_, monitor));
  }

  std::string text(const Json& result) const override {
    return "Wrote " + taught_text(result) + "\n";
  }

 private:
  std::filesystem::path file_;
};

class RestoreCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("file", "BACKUP.json", file_, "A file that `quadrat backup` wrote").positional();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (file_.empty()) throw UsageError("name the file to read");
    return json_of(restore(collection, file_, monitor));
  }

  std::string text(const Json& result) const override {
    return "Added " + taught_text(result) + "\n";
  }

 private:
  std::filesystem::path file_;
};

class MergeCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_many("sources", "SOURCE", sources_, "The folders of other collections")
        .positional();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    const MergeReport report = merge(collection, sources_, monitor);
    Json result{{"added", report.added},
                {"updated", report.updated},
                {"unchanged", report.unchanged},
                {"labellers", report.labellers}};
    result.update(json_of(report.taught));
    return result;
  }

  std::string text(const Json& result) const override {
    return fmt::format("{} added, {} updated, {} unchanged; added {}, {}\n",
                       count_of(result["added"], "file"), result["updated"].get<int>(),
                       result["unchanged"].get<int>(), count_of(result["labellers"], "labeller"),
                       taught_text(result));
  }

 private:
  std::vector<std::filesystem::path> sources_;
};

}  // namespace

std::unique_ptr<Command> make_check() { return std::make_unique<CheckCommand>(); }
std::unique_ptr<Command> make_backup() { return std::make_unique<BackupCommand>(); }
std::unique_ptr<Command> make_restore() { return std::make_unique<RestoreCommand>(); }
std::unique_ptr<Command> make_merge() { return std::make_unique<MergeCommand>(); }

}  // namespace quadrat::commands
