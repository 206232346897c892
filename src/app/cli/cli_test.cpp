#include "app/cli/command_line.h"
#include "base/testing.h"
#include "base/text.h"

namespace quadrat::cli {
namespace {

CommandLine parse(std::string_view line) {
  const auto parts = split(line, ' ');
  std::vector<std::string> words{"quadrat"};
  words.insert(words.end(), parts.begin(), parts.end());
  std::vector<char*> pointers(words.size());
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  const int count = static_cast<int>(pointers.size());
  return parse_command_line(commands::command_table(), count, pointers.data()).value();
}

TEST(CommandLine, WordsBecomeTheCommandsArguments) {
  for (const auto& [line, arguments] :
       {std::pair{"search a b -k 3 --per-file=2",
                  R"({"examples":["a","b"],"k":"3","per_file":"2"})"},
        {"search a --unlike b c --tiles",
         R"({"examples":["a"],"unlike":["b","c"],"tiles":"true"})"},
        {"search a --unlike b -- -c", R"({"examples":["a","-c"],"unlike":["b"]})"},
        {"search --unlike b a", R"({"examples":["a"],"unlike":["b"]})"},
        {"index [a,b] --exclude [c,d]", R"({"paths":["[a,b]"],"exclude":["[c,d]"]})"}}) {
    EXPECT_EQ(nlohmann::json::parse(dump(parse(line).arguments)), nlohmann::json::parse(arguments))
        << line;
  }
}

TEST(CommandLine, CommonOptionsStandOnEitherSideOfTheCommand) {
  for (const char* words :
       {"--collection c --json --threads 2 info", "info --threads 2 --json --collection c"}) {
    const CommandLine line = parse(words);
    EXPECT_EQ(line.command->name, "info");
    EXPECT_EQ(line.collection, "c");
    EXPECT_EQ(line.threads, 2);
    EXPECT_TRUE(line.json);
    EXPECT_TRUE(line.arguments.empty());
  }
}

TEST(CommandLine, AMistakeIsRefusedWithItsRemedy) {
  for (const auto& [words, message] : {std::pair{"serach a", "search"},
                                       {"search a --unlkie b", "--unlike"},
                                       {"search --like a --unlike b c", "c: follows --unlike"},
                                       {"search a --json --csv", "choose one of"},
                                       {"info --threads -1", "--threads"}}) {
    const std::string_view line = words;
    EXPECT_THAT([&] { parse(line); }, fails_with<UsageError>(message));
  }
}

TEST(CommandLine, AnErrorAboutAnOptionSpellsItsFlag) {
  const commands::CommandEntry& index = *parse("index").command;
  EXPECT_EQ(with_flag_spelt(index, Error(About("tile_size"), "is odd")), "--tile-size: is odd");
  EXPECT_EQ(with_flag_spelt(index, Error("tile_size: is odd")), "tile_size: is odd");
}

}  // namespace
}  // namespace quadrat::cli
