#include <algorithm>

#include "operations/query/query_json.h"
#include "quadrat/search/saved_searches.h"
#include "quadrat/search/search.h"
#include "storage/catalog/stored_searches.h"
#include "storage/index/testing.h"

namespace quadrat {
namespace {

using testing::ElementsAre;

std::vector<std::string> paths_of(const std::vector<Hit>& hits) {
  std::vector<std::string> paths;
  paths.reserve(hits.size());
  for (const Hit& hit : hits) paths.push_back(hit.address.path);
  return paths;
}

class QueryTest : public testing::Test {
 protected:
  Example example(int number, double relevance = 1) const {
    return {{files[number].path}, relevance};
  }

  ScratchFolder folder;
  Collection collection{folder / "collection"};
  std::vector<PlantedFile> files = random_files(1200, 1);
};

TEST_F(QueryTest, HitsAreThoseOfBruteForce) {
  plant(collection, files);
  const auto metric = knn::Metric::diagonal(planted_format().weights({{"model", 5}}));
  std::vector<std::pair<double, std::string>> expected;
  for (int i = 101; i < 900; i += 2) {
    expected.emplace_back(metric.squared_distance(files[0].rows[0], files[i].rows[0]),
                          files[i].path);
  }
  std::ranges::sort(expected);
  const Answer answer =
      search(collection, {.examples = {example(0)},
                          .k = 30,
                          .weights = {{"model", 5}},
                          .plain = true,
                          .filter = {.under = {"/planted/odd"}, .after = 100, .before = 900}});
  ASSERT_EQ(answer.hits.size(), 30U);
  for (std::size_t i = 0; i < 30; ++i) {
    EXPECT_EQ(answer.hits[i].address.path, expected[i].second);
    EXPECT_DOUBLE_EQ(answer.hits[i].distance, std::sqrt(expected[i].first));
  }
}

// Who lacks the model has nothing to do with what a file shows, so a screen should hold both
// groups in the proportion that the collection does.
TEST_F(QueryTest, NeitherGroupIsBuriedWhileAModelIsAdded) {
  for (const int sixths : {1, 3, 5}) {
    for (int i = 0; i < std::ssize(files); ++i) {
      files[i].missing = i % 6 < sixths ? 0 : kPlantedModel;
    }
    Collection halfway(folder / std::to_string(sixths));
    plant(halfway, files);
    for (const bool has_marks : {false, true}) {
      double partial = 0;
      for (int i = 0; i < 40; ++i) {
        Query query{.examples = {example(6 * i)}};
        if (has_marks) query.examples = {example(6 * i), example(6 * i + 600, -1)};
        partial += std::ranges::count_if(search(halfway, query).hits, &Hit::is_partial);
      }
      EXPECT_NEAR(partial / (40 * 20), 1 - sixths / 6.0, 0.06) << sixths << " " << has_marks;
    }
  }
}

TEST_F(QueryTest, OneFileWithoutTheModelChangesNothingForTheOthers) {
  files.resize(300);
  plant(collection, files);
  const std::vector<Query> queries{{.examples = {example(0)}},
                                   {.examples = {example(0), example(1), example(2, -1)}}};
  std::vector<std::vector<Hit>> before;
  before.reserve(queries.size());
  for (const Query& query : queries) before.push_back(search(collection, query).hits);

  plant(collection, {{{"/planted/copy", files[0].rows, kPlantedModel}}});
  const Hit first = search(collection, queries[0]).hits.front();
  EXPECT_EQ(first.address.path, "/planted/copy");
  EXPECT_EQ(first.distance, 0);
  for (std::size_t i = 0; i < queries.size(); ++i) {
    std::vector<Hit> hits = search(collection, queries[i]).hits;
    ASSERT_EQ(std::erase_if(hits, std::mem_fn(&Hit::is_partial)), 1U);
    for (std::size_t rank = 0; rank < hits.size(); ++rank) {
      EXPECT_EQ(hits[rank].address, before[i][rank].address);
      EXPECT_EQ(hits[rank].score, before[i][rank].score);
    }
  }
}

TEST_F(QueryTest, TheFirstHitsDoNotDependOnHowManyAreAskedFor) {
  files.resize(400);
  for (int i = 1; i < 400; i += 3) files[i].missing = kPlantedModel;
  plant(collection, files);
  for (const bool plain : {false, true}) {
    Query query{.examples = {example(0)}, .k = 999, .plain = plain};
    std::vector<Hit> all = search(collection, query).hits;
    ASSERT_EQ(all.size(), 399U);
    for (const int count : {200, 17, 1}) {
      all.resize(query.k = count);
      EXPECT_EQ(paths_of(search(collection, query).hits), paths_of(all));
      const Query near{.examples = {example(0)}, .k = 999, .within = all.back().distance};
      if (plain) EXPECT_EQ(paths_of(search(collection, near).hits), paths_of(all));
    }
  }
}

TEST_F(QueryTest, LosingMarksIsAnnouncedBeforeItHappens) {
  files.resize(10);
  plant(collection, files);
  const auto save = [&](const Query& query, const Monitor& monitor) {
    save_search(collection, "mine", query, search(collection, query), true, monitor);
  };
  const Monitor refusing{.on_loss = [](const std::string& loss) { throw Error("{}", loss); }};
  save({.examples = {example(5)}}, refusing);
  save({.examples = {example(0), example(1, -1)}}, refusing);
  save({.examples = {example(0), example(1, -1), example(2)}}, refusing);
  EXPECT_THAT([&] { save({.examples = {example(0)}}, refusing); }, fails_with("erases 2 marks"));
  EXPECT_THAT([&] { delete_search(collection, "mine", refusing); }, fails_with("erases 3 marks"));
  EXPECT_EQ(load_search(collection, "mine").query.examples.size(), 3U);
}

TEST(StoredQuery, HoldsNamesOfClassesThatCanBeReplaced) {
  Json stored = Query{.labels = {{.grid = {{"a", "*"}}},
                                 {.by = LabelClause::By::shares, .shares = {{"a", 5}, {"b", 6}}},
                                 {.source = Example{.address = {"/x.mp4", 2}, .hash = "abc"},
                                  .seen = {{{"b", "a"}, 1, 1, {1, 0, 255}}}}}};
  catalog::rename_classes(stored, [](const std::string& name) { return name == "a" ? "z" : name; });
  const std::vector<LabelClause> labels = parse_json(dump(stored), "").get<Query>().labels;
  EXPECT_THAT(labels.at(0).grid, ElementsAre(ElementsAre("z", "*")));
  EXPECT_THAT(labels.at(1).shares, ElementsAre(std::pair("b", 6), std::pair("z", 5)));
  EXPECT_THAT(labels.at(2).seen->classes, ElementsAre("b", "z"));
  EXPECT_THAT(labels.at(2).seen->labels, ElementsAre(1, 0, 255));
  EXPECT_EQ(to_string(labels.at(2).source->address), "/x.mp4#t=2");
}

}  // namespace
}  // namespace quadrat
