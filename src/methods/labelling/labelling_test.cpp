#include <numeric>
#include <random>

#include "base/hash.h"
#include "base/testing.h"
#include "methods/labelling/labeller_file.h"
#include "methods/labelling/layout_matcher.h"
#include "methods/labelling/share_table.h"
#include "methods/labelling/training.h"

namespace quadrat::labelling {
namespace {

constexpr int kDim = 7;

Matrix noise(std::size_t rows, std::size_t columns, std::mt19937& random) {
  Matrix points(rows, columns);
  for (float& value : points.values) value = std::normal_distribution<float>()(random);
  return points;
}

// Three classes in stripes six tiles wide, each `apart` from the origin along its own axis.
std::pair<Scene, std::vector<Label>> stripes(int side, float apart, std::mt19937& random) {
  Scene scene{side, side, {}, noise(side * side, kDim, random)};
  std::vector<Label> truth;
  for (int cell = 0; cell < side * side; ++cell) {
    scene.cells.push_back(cell);
    truth.push_back(cell % side / 6 % 3);
    scene.vectors[cell][truth.back()] += apart;
  }
  return {scene, truth};
}

Labeller trained(const TrainingSet& set, int threads = 1) {
  return train(set, {{"a"}, {"b"}, {"c"}}, {{{"test/1", {{"all", kDim}}}}, 64},
               {.threads = threads});
}

Labeller trained_on_stripes(int scenes, int side, int threads = 1) {
  std::mt19937 random(1);
  TrainingSet set(3);
  for (int source = 0; source < scenes; ++source) {
    const auto [scene, truth] = stripes(side, 2, random);
    set.add(scene, truth, source);
  }
  return trained(set, threads);
}

double accuracy(const Layout& layout, const std::vector<Label>& truth) {
  return std::inner_product(truth.begin(), truth.end(), layout.labels.begin(), 0.0, std::plus(),
                            std::equal_to()) /
         truth.size();
}

TEST(Svm, MeetsTheOptimalityConditions) {
  std::mt19937 random(2);
  const Matrix points = noise(150, 5, random);
  std::vector<Label> labels;
  labels.reserve(points.rows);
  for (std::size_t i = 0; i < points.rows; ++i) labels.push_back(points[i][0] * points[i][1] > 0);
  const Machines machines = SvmTrainer(points, 0.3F).train(labels, 2, 4);
  const Matrix decisions = machines.decide(points);

  std::size_t support = 0;
  for (std::size_t i = 0; i < points.rows; ++i) {
    const float sign = labels[i] == 1 ? 1 : -1;
    const bool is_support =
        support < machines.support.rows && machines.support[support][0] == points[i][0];
    const float alpha = is_support ? sign * machines.coefficients[1][support++] : 0;
    EXPECT_TRUE(alpha >= 0 && alpha <= 4);
    EXPECT_TRUE(alpha == 4 || sign * decisions[i][1] > 0.97) << i;
    EXPECT_TRUE(alpha == 0 || sign * decisions[i][1] < 1.03) << i;
  }
}

TEST(Svm, KernelMatchesItsDefinition) {
  std::mt19937 random(3);
  const Matrix a = noise(67, 19, random);
  const Matrix b = noise(35, 19, random);
  const Matrix kernel = rbf_kernel(a, Panels(b), 0.05F);
  for (std::size_t i = 0; i < a.rows * b.rows; ++i) {
    double distance = 0;
    for (std::size_t k = 0; k < 19; ++k) distance += std::pow(a[i / 35][k] - b[i % 35][k], 2);
    EXPECT_NEAR(kernel[i / 35][i % 35], std::exp(-0.05 * distance), 1e-5);
  }
}

TEST(Platt, RecoversAPlantedSigmoid) {
  std::mt19937 random(4);
  std::vector<Outcome> outcomes;
  for (const float decision : noise(20000, 1, random).values) {
    outcomes.push_back(
        {decision, std::bernoulli_distribution(Sigmoid{1.5F, -1}(decision))(random)});
  }
  EXPECT_NEAR(fit_sigmoid(outcomes).slope, 1.5, 0.1);
  EXPECT_NEAR(fit_sigmoid(outcomes).offset, -1, 0.1);
}

TEST(Mixture, FindsPlantedAxesAndUnequalClusters) {
  std::mt19937 random(5);
  Matrix points = noise(1000, 4, random);
  for (std::size_t i = 0; i < 300; ++i) points[i][2] += 12;
  const Matrix axes = principal_axes(points, 6);
  EXPECT_NEAR(std::abs(axes[0][2]), 1, 0.01);
  const Matrix reduced = project(points, axes);
  const std::vector<Rows> members = assign(log_densities(fit_mixture(reduced, 2), reduced));
  EXPECT_THAT(members, testing::Contains(spread(300, 300)));
}

TEST(Field, KnowsWhichClassLiesAbove) {
  const Lattice column(1, 2, {0, 1});
  Lattice many;
  std::vector<Label> labels;
  for (int i = 0; i < 200; ++i) {
    many.append(column);
    labels.insert(labels.end(), {static_cast<Label>(i % 2 * 2), static_cast<Label>(1 + i % 2)});
  }
  const Matrix joint = co_occurrences(many, labels, 3);
  Matrix evidence(2, 3);
  evidence.values = {0.98F, 0.01F, 0.01F, 0.2F, 0.38F, 0.42F};
  EXPECT_EQ(greatest(mean_field(column, evidence, joint, {0.5F, 0})[1]), 1);
  EXPECT_EQ(greatest(greedy_pass(column, evidence, joint, 0.5F)[1]), 1);
}

TEST(Labeller, ContextCorrectsNoisyTilesAndTheReportPredictsIt) {
  const Labeller labeller = trained_on_stripes(4, 36);
  ASSERT_GT(labeller.alone.clusters.size(), 1);
  std::mt19937 random(6);
  const auto [scene, truth] = stripes(54, 2, random);
  const double alone = accuracy(labeller.label(scene, Context::none), truth);
  const double full = accuracy(labeller.label(scene), truth);
  EXPECT_GT(alone, 0.84);  // no rule can pass 0.866
  EXPECT_GT(accuracy(labeller.label(scene, Context::greedy), truth), alone);
  EXPECT_GT(full, alone + 0.08);
  EXPECT_EQ(labeller.report.held_out, "pictures");
  EXPECT_NEAR(labeller.report.stages.back().confusion.accuracy(), full, 0.02);
}

TEST(Labeller, LearnsFromOneMarkAClassAndSkipsEmptyTiles) {
  std::mt19937 random(7);
  auto [scene, truth] = stripes(18, 30, random);
  std::vector<Label> marks(truth.size(), kNoLabel);
  for (const int cell : {20, 26, 32}) marks[cell] = truth[cell];
  TrainingSet set(3);
  set.add(scene, marks, 0);
  scene.cells.pop_back();
  scene.vectors = scene.vectors.slice(0, scene.cells.size());
  const Layout layout = trained(set).label(scene, Context::none);
  EXPECT_GT(accuracy(layout, truth), 0.7);
  EXPECT_EQ(layout.at(truth.size() - 1), kNoLabel);
}

TEST(Labeller, IsTheSameOnAnyNumberOfThreads) {
  EXPECT_EQ(encode(trained_on_stripes(1, 24, 1)), encode(trained_on_stripes(1, 24, 3)));
}

TEST(TrainingSet, SamplesToItsLimitAndKeepsARareClass) {
  std::mt19937 random(8);
  TrainingSet set(4, 2000);
  for (int source = 0; source < 100; ++source) {
    auto [scene, truth] = stripes(18, 2, random);
    if (source == 7) truth[0] = 3;
    set.add(scene, truth, source);
  }
  const Samples samples = set.fold().samples;
  EXPECT_LT(samples.points.rows, 2000 + 18 * 18);
  EXPECT_THAT(samples.labels, testing::Contains(3));
}

TEST(TrainingSet, TellsPickedExamplesFromAMapOfPart) {
  std::mt19937 random(12);
  const auto made = stripes(36, 2, random);
  const auto are_picked = [&](const auto& is_labelled) {
    const auto& [scene, truth] = made;
    std::vector<Label> labels = truth;
    for (int cell = 0; cell < std::ssize(labels); ++cell) {
      if (!is_labelled(cell % 36, cell / 36)) labels[cell] = kNoLabel;
    }
    TrainingSet set(3);
    set.add(scene, labels, 0);
    return set.fold().samples.are_picked;
  };
  EXPECT_TRUE(are_picked([](int x, int y) { return x % 6 < 3 && y % 6 < 3; }));
  EXPECT_FALSE(are_picked([](int, int y) { return y < 9; }));
}

TEST(LabellerFile, ReadsBackOrSaysWhyNot) {
  const Labeller labeller = trained_on_stripes(1, 18);
  Bytes file = encode(labeller);
  std::mt19937 random(9);
  const Scene scene = stripes(12, 2, random).first;
  EXPECT_EQ(decode(file, "f").label(scene).probabilities, labeller.label(scene).probabilities);
  for (std::size_t at = 8; at < file.size(); at += 97) {
    EXPECT_THAT([&] { decode(std::span(file).first(at), "f"); }, fails_with("damaged"));
    file[at] ^= 4;
    EXPECT_THAT([&] { decode(file, "f"); }, fails_with("damaged"));
    file[at] ^= 4;
  }
  ++file[8];
  const std::uint64_t sum = checksum(std::as_bytes(std::span(file).first(file.size() - 8)));
  for (int i = 0; i < 8; ++i) file[file.size() - 8 + i] = sum >> (8 * i);
  EXPECT_THAT([&] { decode(file, "f"); }, fails_with("upgrade"));
}

Layout random_layout(int columns, int rows, std::mt19937& random) {
  Layout layout(columns, rows);
  std::vector<Label> order{0, 1, 2, 3, 4, 5};
  for (std::size_t cell = 0; cell < layout.cells(); ++cell) {
    if (cell > 0 && random() % 5 == 0) continue;
    std::ranges::shuffle(order, random);
    for (std::size_t r = 0; r < 3; ++r) layout.labels[r * layout.cells() + cell] = order[r];
  }
  return layout;
}

TEST(Retrieval, LayoutSimilarityIsEquationNine) {
  std::mt19937 random(10);
  for (int cells = 1; cells < 140; ++cells) {
    const Layout query = random_layout(cells, 1, random);
    const Layout stored = random_layout(cells, 1, random);
    double sum = 0;
    int cared_for = 0;
    for (int s = 0; s < cells; ++s) {
      if (query.at(s) == kNoLabel) continue;
      ++cared_for;
      double term = 0;
      for (int i = 0; i < 9 && term == 0; ++i) {
        term = query.at(s, i % 3) == stored.at(s, i / 3) ? std::pow(0.5, i / 3 + i % 3) : 0;
      }
      sum += term;
    }
    EXPECT_NEAR(LayoutMatcher(query).similarity(cells, 1, stored.labels), sum / cared_for, 1e-6);
  }
}

TEST(Retrieval, StretchesAQueryBothWays) {
  Layout coarse(2, 1);
  std::ranges::copy(std::vector{0, 1}, coarse.labels.begin());
  Layout fine(4, 2);
  std::ranges::copy(std::vector{0, 0, 1, 1, 0, 0, 1, 0}, fine.labels.begin());
  EXPECT_EQ(LayoutMatcher(coarse).similarity(4, 2, fine.labels), 7.0F / 8);
  EXPECT_EQ(LayoutMatcher(fine).similarity(2, 1, coarse.labels), 7.0F / 8);
}

TEST(Retrieval, SharesRankAsASortDoes) {
  std::mt19937 random(11);
  ShareTable table(6);
  std::vector<std::vector<float>> frames;
  for (int frame = 0; frame < 1001; ++frame) {
    table.append(frames.emplace_back(random_layout(1 + frame % 40, 3, random).shares(6)));
  }
  const auto allowed = [](std::size_t frame) { return frame % 3 != 0; };
  for (std::size_t query = 0; query < 200; ++query) {
    WantedShares wanted(6);
    for (std::size_t c = 0; c <= query % 6; ++c) wanted[c] = frames[query][c];
    std::vector<Match> expected;
    for (std::size_t frame = 0; frame < frames.size(); ++frame) {
      float apart = 0;
      float excess = 0;
      for (std::size_t c = 0; c <= query % 6; ++c) {
        apart += std::abs(frames[frame][c] - *wanted[c]);
        excess += frames[frame][c] - *wanted[c];
      }
      if (allowed(frame)) expected.push_back({(apart + std::abs(excess)) / 2, frame});
    }
    std::ranges::sort(expected);
    expected.resize(std::min(expected.size(), 5 * query));
    EXPECT_EQ(table.nearest(wanted, 5 * query, allowed), expected) << query;
  }
}

}  // namespace
}  // namespace quadrat::labelling
