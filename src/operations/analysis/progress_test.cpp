#include "operations/analysis/progress.h"

#include "base/testing.h"
#include "storage/catalog/files.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

TEST(Progress, CountsOnlyWhatTheSettingsAskFor) {
  const ScratchFolder folder;
  Collection collection(folder / "c");
  const Session session = collection.write();
  catalog::Database& database = session.database();
  catalog::write_settings(database, {.extract = {.tiles = true}});
  for (const int tile_size : {64, 32}) {
    const ExtractSettings made_with{.tiles = true, .tile_size = tile_size};
    const std::string path = fmt::format("/{}", tile_size);
    const auto content = catalog::write_content(database, path, {});
    catalog::write_file(database, {.path = path, .content = content});
    for (const Analyser& analyser : analysers_for(made_with)) {
      if (analyser.name == kMoments) continue;
      catalog::replace_analysis(database, content, analysis_by(analyser, made_with));
    }
  }
  EXPECT_THAT(read_progress(database).analyses,
              testing::ElementsAre(testing::FieldsAre("look", 2, 0, 2),
                                   testing::FieldsAre("moments", 0, 0, 0),
                                   testing::FieldsAre("tiles", 1, 0, 2)));
}

TEST(Attention, TheLatestViewIsTakenOnce) {
  const ScratchFolder folder;
  const Collection collection(folder.path());
  draw_attention_to(collection, std::vector<catalog::ContentId>{1, 2, 3});
  draw_attention_to(collection, std::vector<catalog::ContentId>{4});
  EXPECT_THAT(take_attention(collection), testing::ElementsAre(4));
  EXPECT_THAT(take_attention(collection), testing::IsEmpty());
}

}  // namespace
}  // namespace quadrat
