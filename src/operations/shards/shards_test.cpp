#include "operations/shards/shards.h"

#include <deque>

#include "quadrat/search/search.h"
#include "storage/index/testing.h"

namespace quadrat {
namespace {

auto comparable(const Answer& answer) {
  std::vector<std::tuple<std::string, double, std::optional<double>, std::optional<double>, bool>>
      hits;
  hits.reserve(answer.hits.size());
  for (const Hit& hit : answer.hits) {
    hits.emplace_back(to_string(hit.address), hit.distance, hit.score, hit.end, hit.is_partial);
  }
  return hits;
}

// More rows than a shortlist or a sample holds, with ties, videos and files that lack the model.
TEST(Shards, AnswerRandomQueriesAsTheMergedCollectionDoes) {
  constexpr int kShards = 6;
  std::mt19937 random(3);
  std::vector<PlantedFile> files = random_files(900, 3);
  std::vector<std::vector<PlantedFile>> shares(kShards);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (i % 7 == 6) files[i].rows = {files[i / 2].rows[0]};
    while (i % 10 == 0 && files[i].rows.size() < 5) {
      files[i].rows.push_back(files[random() % files.size()].rows[0]);
    }
    if (random() % 3 == 0) files[i].missing = kPlantedModel;
    shares[random() % kShards].push_back(files[i]);
  }
  const ScratchFolder folder;
  Collection merged(folder / "merged");
  plant(merged, files);
  std::deque<Collection> parts;
  for (int i = 0; i < kShards; ++i) {
    plant(parts.emplace_back(folder / std::to_string(i)), shares[i], {i + 1, kShards});
  }
  const Shards shards{kShards, [&](const Bytes& request, std::size_t first, std::size_t last) {
                        std::vector<Bytes> replies;
                        while (first < last)
                          replies.push_back(answer_as_shard(parts[first++], request));
                        return replies;
                      }};

  for (int round = 0; round < 60; ++round) {
    const auto any = [&](int step) { return Address{files[random() % 90 * step].path}; };
    Query query{.examples = {{any(round % 3 == 0 ? 10 : 1)}},
                .k = std::array{1, 20, 150}[random() % 3],
                .learner = static_cast<feedback::Learner>(random() % 2)};
    if (random() % 3 == 0) query.examples.push_back({any(7), 2});
    if (random() % 3 == 0) query.examples.push_back({any(9), -1});
    if (random() % 4 == 0) query.filter.under = {"/planted/even"};
    if (random() % 4 == 0) query.per_file = 1;
    if (random() % 4 == 0) query.within = 2.2;
    EXPECT_EQ(comparable(search_shards(shards, query)), comparable(search(merged, query))) << round;
  }
}

}  // namespace
}  // namespace quadrat
