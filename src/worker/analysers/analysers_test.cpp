#include <random>

#include "base/testing.h"
#include "worker/analysers/tiling.h"

namespace quadrat::analysers {
namespace {

// Three tiles in a row, of which the middle one has no data.
std::unique_ptr<media::PixelSource> noise_with_a_gap() {
  Image image{{200, 70}, Bytes(3 * 200 * 70), Bytes(200 * 70, 1)};
  std::ranges::generate(image.rgb, std::mt19937(1));
  for (int y = 0; y < 70; ++y) std::fill_n(&image.valid[y * 200 + 64], 64, 0);
  return media::source_of(std::move(image));
}

Record describe(const Team& team) {
  Record record;
  const Sink sink{.on_tiles = [&](TileRun run) { record.tiles.push_back(std::move(run)); },
                  .on_progress = [](double) {}};
  record.frames = {describe_frame(*noise_with_a_gap(), {}, 0, team, 2, sink)};
  return record;
}

TEST(Analysers, EachGivesAloneWhatItGivesInATeam) {
  const ExtractSettings settings{.tiles = true};
  const Record together = describe(Team(settings));
  const Record look = describe(Team(settings, std::vector<std::string>{"look"}));
  const Record tiles = describe(Team(settings, std::vector<std::string>{"tiles"}));
  EXPECT_EQ(look.frames[0].vectors, together.frames[0].vectors);
  EXPECT_EQ(look.frames[0].thumbnail, together.frames[0].thumbnail);
  EXPECT_EQ(tiles.tiles.at(0).vectors, together.tiles.at(0).vectors);
  EXPECT_THAT(look.tiles, testing::IsEmpty());
  EXPECT_THAT(tiles.frames[0].thumbnail, testing::IsEmpty());
}

TEST(Analysers, ARegionThatIsATileGetsThatTilesVector) {
  const Team team({.tiles = true});
  const TileRun run = describe(team).tiles.at(0);
  EXPECT_THAT(run.cells, testing::ElementsAre(0, 2));
  const auto source = noise_with_a_gap();
  EXPECT_THAT(describe_as_tile(*source, {128, 0, 64, 64}, team).at(run.extractor),
              testing::ElementsAreArray(std::span(run.vectors).last(run.vectors.size() / 2)));
  EXPECT_THAT(describe_as_tile(*source, {64, 0, 64, 64}, team), testing::IsEmpty());
}

}  // namespace
}  // namespace quadrat::analysers
