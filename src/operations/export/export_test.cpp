#include "quadrat/search/export.h"

#include "quadrat/search/sheet.h"
#include "quadrat/search/vectors.h"
#include "storage/index/testing.h"

namespace quadrat {
namespace {

TEST(Export, VectorsComeInOrderOfAddressWithoutThoseThatLackAFeature) {
  const ScratchFolder folder;
  Collection collection(folder.path());
  std::vector<PlantedFile> files = random_files(5, 1);
  files[1].rows.push_back(files[0].rows[0]);
  files[3].missing = kPlantedModel;
  plant(collection, files);

  std::vector<std::string> warnings;
  const Monitor monitor{.on_warning = [&](const std::string& text) { warnings.push_back(text); }};
  const ItemVectors found = read_vectors(collection, Level::frames, {.after = 1}, monitor);
  EXPECT_THAT(found.items,
              testing::ElementsAre(Address{files[2].path}, Address{files[4].path},
                                   Address{files[1].path, 0}, Address{files[1].path, 1}));
  std::vector<float> expected;
  for (const int i : {2, 4, 1, 0})
    std::ranges::copy(files[i].rows[0], std::back_inserter(expected));
  EXPECT_EQ(found.values, expected);
  EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("left out 1 file")));
  EXPECT_THAT([&] { read_vectors(collection, Level::tiles); }, fails_with<UsageError>("no tiles"));
}

TEST(Export, WhatCannotBeWrittenIsRefusedBeforeAnyWork) {
  const ScratchFolder folder;
  Collection collection(folder / "collection");
  const Address item{"/planted/a.jpg"};
  const auto photo = folder.write("photo.jpg", "the user's");
  EXPECT_THAT([&] { export_item(collection, item, folder / "a.gif"); }, fails_with("must end in"));
  EXPECT_THAT([&] { export_item(collection, item, photo); }, fails_with("did not write it"));
  EXPECT_THAT([&] { write_sheet(collection, {.hits = std::vector<Hit>(1001)}, folder / "a.jpg"); },
              fails_with("at most 1000 hits"));
}

}  // namespace
}  // namespace quadrat
