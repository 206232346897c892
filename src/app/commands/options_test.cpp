#include "quadrat/commands/options.h"

#include <set>

#include "base/json.h"
#include "base/testing.h"
#include "quadrat/commands/command.h"

namespace quadrat::commands {
namespace {

struct Example {
  Example() {
    options.add("k", "N", k, "");
    options.add("tiles", "", tiles, "");
    options.add("bands", "LIST", bands, "");
    options.add("weight", "NAME=W", weights, "");
    options.add("out", "FILE", out, "");
    options.add_many("like", "ITEM", likes, "");
  }

  Options options;
  int k = 20;
  std::optional<bool> tiles;
  std::vector<int> bands{1};
  std::map<std::string, double> weights;
  std::filesystem::path out;
  std::vector<Address> likes;
};

TEST(Options, TextIsReadAsTheJsonThatItSpells) {
  for (
      const char* arguments :
      {R"({"k": 5, "tiles": true, "bands": [4, 3], "weight": {"a=b": 0.5, "c": 2}, "like": ["/x"]})",
       R"({"k": " 5.0", "tiles": "TRUE", "bands": "4, 3", "weight": "a=b=.5, c=2", "like": "/x"})"}) {
    Example given;
    given.options.assign(Json::parse(arguments));
    EXPECT_EQ(given.k, 5);
    EXPECT_EQ(given.tiles, true);
    EXPECT_THAT(given.bands, testing::ElementsAre(4, 3));
    EXPECT_EQ(given.weights, (std::map<std::string, double>{{"a=b", 0.5}, {"c", 2}}));
    EXPECT_EQ(given.likes, std::vector{Address{"/x"}});
  }
}

TEST(Options, NullKeepsTheDefaultAndAutoEmptiesAList) {
  Example given;
  given.options.assign({{"k", nullptr}, {"tiles", nullptr}, {"bands", "auto"}});
  EXPECT_EQ(given.k, 20);
  EXPECT_FALSE(given.tiles.has_value());
  EXPECT_TRUE(given.bands.empty());
}

TEST(Options, ARefusalNamesTheOptionAndTheValue) {
  for (const auto& [arguments, message] :
       {std::pair{R"({"k": 1.5})", "k: 1.5 is not a whole number"},
        {R"({"k": "nan"})", R"(k: "nan" is not a finite number)"},
        {R"({"k": 3000000000})", "k: 3000000000 is not within the limits"},
        {R"({"k": [1]})", "k: [1] is not a finite number"},
        {R"({"tiles": "yes"})", R"(tiles: "yes" is not one of false, true)"},
        {R"({"weight": "colour"})", R"(weight: "colour" is not of the form)"},
        {R"({"out": "a\u0000b"})", "is not free of NUL"},
        {R"({"kk": 1})", "there is no option 'kk'; there are: k, tiles"},
        {"[]", "is not an object of options"}}) {
    const Json json = Json::parse(arguments);
    EXPECT_THAT([&] { Example().options.assign(json); }, fails_with<UsageError>(message));
  }
}

// The server relies on this to keep its clients away from other files.
TEST(Options, AnOptionsTypeTellsWhatItNames) {
  const Example given;
  std::map<std::string, Option::Names> naming;
  for (const Option& option : given.options.all()) {
    if (option.names != Option::Names::nothing) naming[option.name] = option.names;
  }
  EXPECT_EQ(naming,
            (decltype(naming){{"out", Option::Names::path}, {"like", Option::Names::item}}));
}

TEST(Commands, NoneDeclaresANameTwice) {
  for (const CommandEntry& entry : command_table()) {
    Options options;
    const auto command = make_command(entry.name);
    command->declare(options);
    std::set<std::string> names;
    for (const Option& option : options.all()) {
      EXPECT_TRUE(names.insert(option.name).second) << entry.name << " " << option.name;
    }
  }
}

class Erase : public Command {
 public:
  void declare(Options& options) override { options.add_consent(); }
  std::string text(const Json&) const override { return ""; }

  Json run(Collection&, const Monitor& monitor) override {
    monitor.announce_loss("this erases 12 marks");
    monitor.warn("they are gone");
    return {{"marks", 12}};
  }
};

TEST(Commands, ALossNeedsConsentAndWarningsReachTheResult) {
  const ScratchFolder folder;
  Collection collection(folder.path());
  Erase erase;
  EXPECT_THAT([&] { execute(erase, collection, Json::object(), {}); },
              fails_with<NeedsConsent>("this erases 12 marks"));
  EXPECT_EQ(dump(execute(erase, collection, {{"yes", true}}, {})),
            R"({"marks":12,"warnings":["they are gone"]})");
}

}  // namespace
}  // namespace quadrat::commands
