#include "storage/index/segment.h"

#include <random>

#include "base/testing.h"
#include "storage/catalog/schema.h"
#include "storage/index/segment_files.h"

namespace quadrat {
namespace {

// Its tiles come in two columns of runs, as those of a wide raster do.
catalog::File add_raster(catalog::Database& database, const RowFormat& format,
                         const std::string& path, std::uint32_t tiles, std::mt19937& random) {
  const auto content = catalog::write_content(database, path, {});
  catalog::write_frames(database, content, std::vector{Frame{.thumbnail = {1}}});
  const std::string& extractor = format.extractors().front().id;
  std::array<TileRun, 2> runs{TileRun{0, extractor}, TileRun{0, extractor}};
  for (std::uint32_t cell = 0; cell < tiles; ++cell) {
    TileRun& run = runs[cell / 5 % 2];
    run.cells.push_back(cell);
    run.vectors.push_back(static_cast<float>(cell));
    std::generate_n(std::back_inserter(run.vectors), format.dim() - 1,
                    [&] { return std::normal_distribution<float>(0, 30)(random); });
  }
  for (const TileRun& run : runs) catalog::write_tile_run(database, content, run);
  catalog::set_state(database, content, {"tiles", extractor});
  catalog::write_file(database, {.path = path, .content = content});
  return catalog::find_file(database, path).value();
}

TEST(Segment, ARasterInChunksAnswersAsAScan) {
  const ScratchFolder folder;
  const auto database = catalog::open(folder.write("catalog.sqlite", ""));
  const catalog::Transaction transaction(*database, catalog::Transaction::Mode::write);
  const RowFormat format({.tiles = true}, Level::tiles);
  std::mt19937 random(1);
  const std::vector files{add_raster(*database, format, "/a", 20, random),
                          add_raster(*database, format, "/b", 250, random),
                          add_raster(*database, format, "/c", 10, random)};
  write_segment(folder / "s", *database, format, files, {280, 250, 1, 100 * format.dim(), 100}, {});
  ASSERT_THAT(segment_paths(folder / "s"), testing::SizeIs(4));

  const Segment saved(folder / "s");
  const Segment loose(*database, format, files, {});
  std::vector<std::uint8_t> allowed(280);
  std::ranges::generate(allowed, [&] { return random() % 3 > 0; });
  std::vector<float> read(format.dim());
  const std::vector<std::int64_t> previous{3, 130, 279};
  for (std::size_t row = 0; row < 280; row += 7) {
    saved.read_vector(row, read);
    EXPECT_EQ(read[0], saved.rows()[row].cell);
    EXPECT_THAT(read, testing::ElementsAreArray(loose.vector(row)));
    const knn::SearchOptions options{.k = 12, .previous = previous, .allowed = allowed};
    EXPECT_EQ(saved.search(read, options, {}).neighbors, loose.search(read, options, {}).neighbors);
  }

  std::filesystem::remove(segment_paths(folder / "s").back());
  EXPECT_THAT([&] { return Segment(folder / "s").rows().size(); }, fails_with("does not match"));
}

}  // namespace
}  // namespace quadrat
