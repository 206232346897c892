#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "base/files.h"
#include "base/testing.h"
#include "quadrat/knn/vector_index.h"

namespace quadrat::knn {
namespace {

using Floats = std::vector<float>;

class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  std::size_t below(std::size_t limit) { return engine_() % limit; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  double normal() { return normal_(engine_); }
  double power_of_ten(int limit) { return std::pow(10.0, below(2 * limit + 1) * 1.0 - limit); }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

  Floats normals(std::size_t count) {
    Floats values(count);
    for (float& value : values) value = static_cast<float>(normal());
    return values;
  }

 private:
  std::mt19937 engine_;
  std::normal_distribution<double> normal_;
};

// Near a subspace of a few dimensions, as real features are, so that every layer has work.
Floats structured(Random& random, std::size_t count, std::size_t dim, float noise = 0.05F) {
  constexpr std::size_t kLatent = 4;
  const Floats mixing = random.normals(kLatent * dim);
  Floats vectors = random.normals(count * dim);
  for (std::size_t row = 0; row < count; ++row) {
    const Floats latent = random.normals(kLatent);
    for (std::size_t i = 0; i < dim; ++i) {
      float& value = vectors[row * dim + i];
      value = std::inner_product(latent.begin(), latent.end(), &mixing[i * kLatent], value * noise);
    }
  }
  return vectors;
}

Floats awkward_vectors(Random& random, std::size_t count, std::size_t dim) {
  Floats vectors = structured(random, count, dim, random.pick({0.0F, 0.05F, 5.0F}));
  const bool on_lattice = random.one_in(4);  // many exact ties
  const bool mixed_units = random.one_in(5);
  const double scale = random.pick({1.0, 1.0, 1.0, 1e-41, 1e-20, 1e20, 1e30});
  const double offset = random.pick({0.0, 0.0, 1e4});
  for (std::size_t i = 0; i < dim; ++i) {
    const double unit = scale * (mixed_units ? random.power_of_ten(3) : 1);
    const double variation = random.one_in(10) ? 0 : 1;
    for (std::size_t at = i; at < vectors.size(); at += dim) {
      const double value = on_lattice ? std::round(vectors[at] / 2) : vectors[at];
      vectors[at] = static_cast<float>((value * variation + offset) * unit);
    }
  }
  for (std::size_t copies = random.one_in(3) ? count / 2 : 0; copies > 0; --copies) {
    std::copy_n(Floats(vectors.begin(), vectors.begin() + dim).begin(), dim,
                &vectors[random.below(count) * dim]);
  }
  if (random.one_in(6)) vectors[random.below(vectors.size())] = random.pick({-9999.0F, 3e38F});
  return vectors;
}

BuildOptions random_options(Random& random, std::size_t dim) {
  BuildOptions options{.bits = random.one_in(2) ? 0 : 2 + static_cast<int>(random.below(15))};
  for (std::size_t left = random.one_in(2) ? dim : 0; left > 0; left -= options.blocks.back()) {
    options.blocks.push_back(1 + static_cast<int>(random.below(left)));
  }
  for (std::size_t i = random.one_in(4) ? 0 : dim; i < dim; ++i) {
    options.typical_weights.push_back(random.pick({0.0F, 0.3F, 1.0F, 1.0F, 50.0F}));
  }
  return options;
}

Metric random_metric(Random& random, std::size_t dim, const BuildOptions& built) {
  const double scale = random.pick({1.0, 1.0, 1.0, 1e-150, 1e-30, 1e30, 1e80});
  std::vector<double> weights(dim, scale * scale);
  switch (random.below(5)) {
    case 0:
      break;
    case 1:
      for (std::size_t first = 0; const int size : built.blocks) {
        const double weight = random.pick({0.0, 0.1, 1.0, 7.0});
        for (const std::size_t end = first + size; first < end; ++first) {
          weights[first] *=
              weight * (built.typical_weights.empty() ? 1 : built.typical_weights[first]);
        }
      }
      break;
    case 2:
      for (double& weight : weights) weight *= std::exp(random.normal());
      break;
    case 3:
      for (double& weight : weights) weight *= random.one_in(3) ? 0 : random.power_of_ten(6);
      break;
    default:
      weights.assign(dim, 0);
  }
  std::vector<double> rows(random.pick<std::size_t>({0, 0, 0, 1, 6, dim / 2, dim}) * dim);
  for (std::size_t at = 0; at < rows.size(); at += dim) {
    const double length = scale * std::exp(2 * random.normal());
    std::generate_n(&rows[at], dim, [&] { return length * random.normal(); });
  }
  return Metric::low_rank(weights, rows);
}

std::vector<Neighbor> brute_force(std::span<const float> vectors, std::span<const float> query,
                                  const SearchOptions& options) {
  const Metric metric = options.metric ? *options.metric : Metric::identity(query.size());
  std::vector<Neighbor> all;
  for (std::size_t id = 0; id < vectors.size() / query.size(); ++id) {
    if (!options.allowed.empty() && !options.allowed[id]) continue;
    const double dist2 =
        metric.squared_distance(vectors.subspan(id * query.size(), query.size()), query);
    if (dist2 <= options.within) all.push_back({static_cast<std::int64_t>(id), dist2});
  }
  std::ranges::sort(all, std::less());
  all.resize(std::min(all.size(), options.k));
  return all;
}

// Calls `check` once with each instruction set that this processor runs.
template <class Check>
void on_every_target(const Check& check) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    const std::int64_t target = left & -left;
    if (!(target & (HWY_AVX3_DL | HWY_AVX2 | HWY_NEON | HWY_STATIC_TARGET))) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

Floats random_point(Random& random, const VectorIndex& index) {
  const std::size_t dim = index.dim();
  const std::span<const float> near = index.vector(random.below(index.size()));
  const std::span<const float> other = index.vector(random.below(index.size()));
  const float share = random.pick({0.0F, 0.1F, 0.5F});
  Floats point(dim);
  for (std::size_t i = 0; i < dim; ++i) point[i] = near[i] * (1 - share) + other[i] * share;
  if (random.one_in(10)) point[random.below(dim)] = random.pick({0.0F, 1e3F, -3e38F});
  return point;
}

void check_random_query(Random& random, const VectorIndex& index, const Floats& vectors,
                        const BuildOptions& built) {
  const std::size_t dim = index.dim();
  const Floats query = random_point(random, index);
  const Metric metric = random_metric(random, dim, built);
  SearchOptions options{.k = random.pick<std::size_t>({1, 5, 20, 20, 300, SIZE_MAX}),
                        .metric = &metric};
  std::vector<std::uint8_t> allowed(random.one_in(3) ? index.size() : 0);
  const auto odds = random.pick<std::size_t>({2, 10, 500});
  for (std::uint8_t& byte : allowed) byte = random.one_in(odds);
  options.allowed = allowed;

  std::vector<Neighbor> expected = brute_force(vectors, query, options);
  if (random.one_in(3) && !expected.empty()) {
    options.within = expected[random.below(expected.size())].dist2;
    std::erase_if(expected, [&](const Neighbor& hit) { return hit.dist2 > options.within; });
  }
  std::vector<std::int64_t> previous{-1, 0, 0, 1 << 30};
  for (std::size_t i = random.one_in(2) ? expected.size() : 0; i < expected.size(); ++i) {
    previous.push_back(expected[random.one_in(30) ? 0 : i].id);
  }
  options.previous = previous;
  on_every_target([&] { EXPECT_TRUE(index.search(query, options).neighbors == expected); });
}

// --gtest_shuffle --gtest_repeat=N tries other seeds.
int first_seed() {
  return GTEST_FLAG_GET(shuffle) ? 1000 * testing::UnitTest::GetInstance()->random_seed() : 0;
}

TEST(VectorIndex, EqualsBruteForceOnAwkwardInput) {
  for (int seed = first_seed(); seed < first_seed() + 200 && !HasFailure(); ++seed) {
    Random random(seed);
    const auto dim = random.pick<std::size_t>({1, 2, 3, 7, 16, 21, 33, 60, 67, 150});
    const auto count = random.pick<std::size_t>({1, 17, 128, 129, 700, dim > 60 ? 900U : 4500U});
    const Floats vectors = awkward_vectors(random, count, dim);
    const BuildOptions built = random_options(random, dim);
    const VectorIndex index = VectorIndex::build(vectors, dim, built);
    for (int query = 0; query < 12; ++query) {
      SCOPED_TRACE(fmt::format("seed {}, query {}", seed, query));
      check_random_query(random, index, vectors, built);
    }
  }
}

std::size_t count_by_products(std::span<const SearchResult> results) {
  return std::ranges::count_if(results, [](const SearchResult& result) {
    return !result.stats.layers.empty() && result.stats.layers.front().name == "products";
  });
}

TEST(VectorIndex, BatchesEqualBruteForceOnAwkwardInput) {
  constexpr std::size_t kQueries = 37;
  std::size_t by_products = 0;
  for (int seed = first_seed(); seed < first_seed() + 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Random random(seed);
    const auto dim = random.pick<std::size_t>({1, 2, 7, 16, 33, 67});
    const auto count = random.pick<std::size_t>({1, 13, 129, 700, dim > 16 ? 400U : 4500U});
    const Floats vectors = awkward_vectors(random, count, dim);
    const VectorIndex index = VectorIndex::build(vectors, dim);
    Floats queries;
    for (std::size_t i = 0; i < kQueries; ++i) {
      std::ranges::copy(random_point(random, index), std::back_inserter(queries));
    }
    const Metric metric = random_metric(random, dim, {});
    std::vector<std::uint8_t> allowed(random.one_in(3) ? count : 0);
    for (std::uint8_t& byte : allowed) byte = random.one_in(2);
    SearchOptions options{.k = random.pick<std::size_t>({1, 5, 20, 300, SIZE_MAX}),
                          .metric = &metric,
                          .allowed = allowed,
                          .threads = random.pick({1, 2})};
    if (random.one_in(3)) {
      options.within =
          metric.squared_distance(index.vector(random.below(count)), std::span(queries).last(dim));
    }
    std::vector<std::vector<Neighbor>> expected;
    for (std::size_t at = 0; at < queries.size(); at += dim) {
      expected.push_back(brute_force(vectors, std::span(queries).subspan(at, dim), options));
    }
    on_every_target([&] {
      const std::vector<SearchResult> results = index.search_batch(queries, options);
      EXPECT_TRUE(std::ranges::equal(results, expected, {}, &SearchResult::neighbors));
      by_products += count_by_products(results) > 0;
    });
  }
  EXPECT_GT(by_products, 50);
}

TEST(VectorIndex, BatchesShareProductsOnlyWhereTheLayersCostMore) {
  constexpr std::size_t kDim = 48;
  Random random(10);
  const Floats queries = random.normals(200 * kDim);
  const auto shapeless =
      VectorIndex::build(random.normals(20000 * kDim), kDim).search_batch(queries);
  EXPECT_EQ(count_by_products(shapeless), 199);
  EXPECT_LT(shapeless.back().stats.visits, 30);

  const Floats vectors = structured(random, 200000, kDim, 0);
  const auto index = VectorIndex::build(vectors, kDim);
  EXPECT_EQ(count_by_products(index.search_batch(std::span(vectors).first(200 * kDim))), 0);
}

TEST(VectorIndex, ReadsFewVectorsUnderEveryKindOfMetric) {
  constexpr std::size_t kDim = 40;
  Random random(1);
  const VectorIndex index = VectorIndex::build(structured(random, 40000, kDim), kDim);
  Floats weights = random.normals(kDim);
  for (float& weight : weights) weight = std::exp(weight);
  Floats some_zero = weights;
  std::fill_n(some_zero.begin(), 10, 0);
  for (const Metric& metric :
       {Metric::identity(kDim), Metric::diagonal(weights), Metric::diagonal(some_zero),
        Metric::low_rank(weights, random.normals(3 * kDim)),
        Metric::low_rank(Floats(kDim), random.normals(kDim * kDim))}) {
    const SearchStats stats = index.search(index.vector(5), {.metric = &metric}).stats;
    EXPECT_GE(stats.visits, 20);
    EXPECT_LT(stats.visits, 400);
    EXPECT_GE(stats.candidates, stats.visits);
    EXPECT_EQ(stats.layers.front().vectors_in, index.size());
  }
}

TEST(VectorIndex, ReadsOnlyTheBlocksThatHaveWeight) {
  Random random(2);
  const VectorIndex index =
      VectorIndex::build(random.normals(5000 * 200), 200, {.blocks = {40, 160}});
  const auto bytes_read = [&](const Floats& weights) {
    const Metric metric = Metric::diagonal(weights);
    std::size_t bytes = 0;
    for (const LayerStats& layer :
         index.search(index.vector(0), {.metric = &metric}).stats.layers) {
      if (layer.name != "vectors") bytes += layer.bytes_read;
    }
    return bytes;
  };
  Floats weights(200, 1);
  const std::size_t whole = bytes_read(weights);
  std::fill(weights.begin() + 40, weights.end(), 0);
  EXPECT_LT(bytes_read(weights), whole / 3);
}

TEST(VectorIndex, FirstLayerAloneRanksByThePrincipalAxes) {
  // Only the first four columns matter to a quarter of the axes; the others mislead a full search.
  Random random(3);
  Floats vectors = random.normals(3000 * 16);
  Floats leading(16);
  std::fill_n(leading.begin(), 4, 1);
  for (std::size_t i = 0; i < vectors.size(); ++i) vectors[i] *= i % 16 < 4 ? 10 : 1;
  const VectorIndex index = VectorIndex::build(vectors, 16);
  const Metric metric = Metric::diagonal(leading);
  const auto expected = brute_force(vectors, index.vector(9), {.metric = &metric});
  const SearchResult found = index.search(index.vector(9), {.first_layer_only = true});
  ASSERT_EQ(found.neighbors.size(), 20);
  EXPECT_EQ(found.stats.visits, 0);
  for (std::size_t i = 0; i < 20; ++i) {
    EXPECT_NEAR(std::sqrt(found.neighbors[i].dist2), std::sqrt(expected[i].dist2), 0.25);
  }
}

TEST(VectorIndex, FirstLayerAloneEstimatesNewVectorsLikeTheOthers) {
  constexpr std::size_t kDim = 24;
  Random random(11);
  const Floats vectors = random.normals(2000 * kDim);
  VectorIndex index = VectorIndex::build(vectors, kDim, {.bits = 16, .blocks = {8, 16}});
  index.add(std::span(vectors).first(1000 * kDim));
  Floats weights = random.normals(kDim);
  for (float& weight : weights) weight = std::exp(weight);
  for (const Metric& metric : {Metric::identity(kDim), Metric::diagonal(weights)}) {
    const SearchOptions options{.k = 3000, .metric = &metric, .first_layer_only = true};
    std::vector<double> estimates(3000);
    for (const auto [id, dist2] : index.search(Floats(kDim), options).neighbors) {
      estimates[id] = std::sqrt(dist2);
    }
    for (std::size_t id = 0; id < 1000; ++id)
      ASSERT_NEAR(estimates[2000 + id], estimates[id], 0.01);
  }
}

TEST(VectorIndex, AddsAndRemovesAcrossSegmentsAndFiles) {
  constexpr std::size_t kDim = 9;
  const ScratchFolder folder;
  Random random(4);
  Floats vectors;
  std::vector<std::uint8_t> live;
  VectorIndex index = VectorIndex::build(vectors, kDim, {.bits = 5, .blocks = {4, 5}});
  for (const std::size_t count : {3, 9000, 1, 1100, 600, 0, 600, 5000}) {
    const Floats more = structured(random, count, kDim);
    EXPECT_EQ(index.add(more), live.size());
    vectors.insert(vectors.end(), more.begin(), more.end());
    live.resize(live.size() + count, 1);
    const Floats query(vectors.end() - kDim, vectors.end());
    const std::int64_t nearest = index.search(query).neighbors.front().id;
    index.remove(std::vector{nearest, nearest});
    live[nearest] = 0;
    if (count % 3 == 0) {
      index.save(folder / "index");
      index = VectorIndex::load(folder / "index");
    }
    EXPECT_EQ(index.removed_count(), std::ranges::count(live, 0));
    EXPECT_TRUE(index.search(query).neighbors == brute_force(vectors, query, {.allowed = live}));
  }
}

TEST(VectorIndex, IsUnchangedByACancelledAdd) {
  Random random(5);
  VectorIndex index = VectorIndex::build(random.normals(400), 4);
  EXPECT_THROW(index.add(random.normals(8000), {.should_stop = [] { return true; }}), Cancelled);
  EXPECT_EQ(index.size(), 100);
  EXPECT_EQ(index.search(Floats(4), {.k = 500}).neighbors.size(), 100);
}

TEST(Scan, EqualsBruteForce) {
  Random random(6);
  const Floats vectors = awkward_vectors(random, 30000, 5);
  const Floats query(5, 1);
  EXPECT_TRUE(scan(vectors, 5, query, {.threads = 2}).neighbors == brute_force(vectors, query, {}));
  EXPECT_TRUE(scan(vectors, 5, query, {.k = 0}).neighbors.empty());
}

TEST(IndexFile, IsTheSameWhateverTheThreads) {
  const ScratchFolder folder;
  Random random(7);
  const Floats vectors = structured(random, 20000, 12);
  VectorIndex::build(vectors, 12, {.threads = 1}).save(folder / "one");
  VectorIndex::build(vectors, 12, {.threads = 2}).save(folder / "two");
  EXPECT_TRUE(read_file(folder / "one", 1 << 30) == read_file(folder / "two", 1 << 30));
}

TEST(IndexFile, DamageIsNoticedAndNeverCrashesASearch) {
  const ScratchFolder folder;
  Random random(8);
  VectorIndex::build(structured(random, 300, 20), 20, {.blocks = {8, 12}}).save(folder / "good");
  const Bytes bytes = read_file(folder / "good", 1 << 30);
  const std::string good(bytes.begin(), bytes.end());
  const Metric metric = Metric::low_rank(Floats(20, 1), random.normals(20 * 12));
  const auto use = [&](const std::string& content) {
    const VectorIndex index = VectorIndex::load(folder.write("bad", content));
    index.search(Floats(20));
    index.search(Floats(20), {.metric = &metric});
    index.verify();
  };
  use(good);
  for (std::size_t at = 0; at < good.size(); at += 1 + at / 25) {
    std::string altered = good;
    altered[at] = static_cast<char>(altered[at] ^ (1 + random.below(255)));
    EXPECT_THAT([&] { use(altered); }, fails_with("bad: ")) << at;
    EXPECT_THAT([&] { VectorIndex::load(folder.write("bad", good.substr(0, at))); },
                fails_with("cut short"));
  }
  EXPECT_THAT([&] { use(good + "x"); }, fails_with("grown"));
  EXPECT_THAT([&] { use(std::string(good).replace(8, 1, "\2")); }, fails_with("has format 2"));
}

TEST(Metric, EqualsTheQuadraticFormWithTheSameBitsOnEveryTarget) {
  Random random(9);
  for (std::size_t dim = 1; dim < 40; ++dim) {
    std::vector<double> matrix(dim * dim);
    for (std::size_t rank = random.one_in(2) ? 2 * dim : dim / 2; rank > 0; --rank) {
      const Floats row = random.normals(dim);
      for (std::size_t i = 0; i < matrix.size(); ++i)
        matrix[i] += double{row[i / dim]} * row[i % dim];
    }
    const Floats x = random.normals(dim);
    const Floats y = random.normals(dim);
    double expected = 0;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      expected += (double{x[i / dim]} - y[i / dim]) * matrix[i] * (double{x[i % dim]} - y[i % dim]);
    }
    const Metric metric = Metric::full(dim, matrix);
    const double found = metric.squared_distance(x, y);
    EXPECT_NEAR(found, expected, 1e-10 * expected);
    on_every_target([&] { EXPECT_EQ(metric.squared_distance(x, y), found); });
    const Metric rounded = Metric::full(dim, Floats(matrix.begin(), matrix.end()));
    EXPECT_NEAR(rounded.squared_distance(x, y), expected, 1e-4 * expected);
  }
}

TEST(Metric, RefusesBadInputByName) {
  const auto refuses = fails_with<UsageError>;
  EXPECT_THAT([] { Metric::diagonal(Floats{1, -0.5}); }, refuses("weight 1 is negative (-0.5)"));
  EXPECT_THAT([] { Metric::diagonal(Floats{NAN}); }, refuses("weight 0 is not finite"));
  EXPECT_THAT([] { Metric::full(2, Floats{1, 2, 2, 1}); }, refuses("indefinite"));
  EXPECT_THAT([] { Metric::full(2, Floats{0, 1, 1, 0}); }, refuses("indefinite"));
  EXPECT_THAT([] { Metric::full(2, Floats{1, 0, 0, -1}); }, refuses("indefinite"));
  EXPECT_THAT([] { Metric::full(2, Floats{1, 0.5, 0, 1}); }, refuses("not symmetric"));
  EXPECT_THAT([] { Metric::full(2, Floats{1, 0, INFINITY, 1}); }, refuses("entry (1, 0)"));
  EXPECT_THAT([] { Metric::low_rank(Floats{1, 1}, Floats{1}); }, refuses("rows of 2"));
}

}  // namespace
}  // namespace quadrat::knn
