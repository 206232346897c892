#include "methods/knn/index_writer.h"

#include <random>

#include "base/testing.h"

namespace quadrat::knn {
namespace {

TEST(IndexWriter, AnIndexThatWasBuiltOnDiskAnswersAsAScan) {
  for (const auto [count, dim] : {std::array{1, 3}, {129, 20}, {3000, 150}}) {
    std::mt19937 random(count);
    std::vector<float> vectors(count * dim);
    for (int i = 0; i < count * dim; ++i) {
      vectors[i] = std::normal_distribution<float>(0, 1.0F / (1 + i % dim))(random);
    }
    const ScratchFolder folder;
    {
      IndexWriter writer(folder / "index", dim, {.blocks = {dim / 3, dim - dim / 3}}, true, 0);
      for (int i = 0; i < count; ++i) writer.add(std::span(vectors).subspan(i * dim, dim));
      std::move(writer).finish({});
    }
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(folder.path())), 1);

    const VectorIndex index = VectorIndex::load(folder / "index");
    index.verify();
    for (int i = 0; i < count; i += 50) {
      const auto query = std::span(vectors).subspan(i * dim, dim);
      const SearchResult found = index.search(query, {.k = 5});
      EXPECT_EQ(found.neighbors, scan(vectors, dim, query, {.k = 5}).neighbors);
      EXPECT_LT(found.stats.visits, 300);
    }
  }
}

}  // namespace
}  // namespace quadrat::knn
