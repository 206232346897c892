#include <gmock/gmock.h>

#include "methods/sorting/learning.h"
#include "methods/sorting/sorter_file.h"
#include "methods/sorting/testing.h"

namespace quadrat::sorting {
namespace {

using testing::kDim;
using testing::planted;

constexpr std::size_t kKinds = 4;

Examples examples_of(std::size_t each, float apart, unsigned seed) {
  Examples examples{planted(each * kKinds, kKinds, apart, seed)};
  for (std::size_t i = 0; i < examples.vectors.rows; ++i) {
    examples.labels.push_back(i % kKinds);
    examples.sources.push_back(i);
  }
  return examples;
}

Sorter learn(const Examples& examples, const Matrix& others = Matrix(0, kDim), int threads = 1) {
  Sorter sorter = learn_from_examples(examples, kKinds, others, threads);
  sorter.classes.resize(kKinds, {"kind"});
  return sorter;
}

struct Outcome {
  double right = 0;
  double none = 0;
  double confidence = 0;
};

Outcome outcome_on(const Matrix& points, const Sorter& sorter) {
  const Matrix chances = sorter.chances(points);
  Outcome outcome;
  for (std::size_t i = 0; i < points.rows; ++i) {
    const Verdict verdict = Verdict::of(chances[i]);
    outcome.right += (verdict.label == i % kKinds ? 1.0 : 0) / points.rows;
    outcome.none += (verdict.label == kNoLabel ? 1.0 : 0) / points.rows;
    outcome.confidence += verdict.confidence / points.rows;
  }
  return outcome;
}

TEST(Sorter, ItsReportAndItsConfidenceForetellItsAccuracy) {
  for (const float apart : {0.0F, 2.0F, 3.0F}) {
    const Sorter sorter = learn(examples_of(150, apart, 1));
    const Outcome outcome = outcome_on(planted(2000, kKinds, apart, 2), sorter);
    EXPECT_NEAR(sorter.held_out.accuracy(), outcome.right, 0.06) << apart;
    EXPECT_NEAR(outcome.confidence, outcome.right, 0.06) << apart;
    EXPECT_GT(outcome.right, apart == 3 ? 0.9 : 0.2);
  }
}

TEST(Sorter, LearnsFromUnlabelledPictures) {
  const Examples examples = examples_of(4, 4, 3);
  const Matrix unseen = planted(2000, kKinds, 4, 4);
  EXPECT_GT(outcome_on(unseen, learn(examples, planted(800, kKinds, 4, 5))).right,
            outcome_on(unseen, learn(examples)).right + 0.03);
}

TEST(Sorter, GivesNoClassToOtherKindsOrToWhatLiesFarOut) {
  const Sorter sorter = learn(examples_of(5, 12, 6), planted(600, 12, 12, 7));
  EXPECT_GT(outcome_on(planted(400, kKinds, 12, 8), sorter).right, 0.97);
  EXPECT_GT(outcome_on(planted(400, 20, 12, 9, kKinds), sorter).none, 0.97);
  EXPECT_GT(outcome_on(planted(400, kKinds, 200, 10), sorter).none, 0.97);
}

TEST(Sorter, HoldsOutTheFramesOfOneSourceTogether) {
  const Examples distinct = examples_of(10, 0, 11);
  Examples repeated{Matrix(0, kDim)};
  for (std::size_t i = 0; i < 5 * distinct.labels.size(); ++i) {
    repeated.vectors.append(distinct.vectors[i / 5]);
    repeated.labels.push_back(distinct.labels[i / 5]);
    repeated.sources.push_back(i / 5);
  }
  EXPECT_LT(learn(repeated).held_out.accuracy(), 0.5);
}

TEST(Sorter, LearnsFromOneExampleEachAndClaimsNoAccuracy) {
  const Sorter sorter = learn(examples_of(1, 15, 12));
  EXPECT_GT(outcome_on(planted(400, kKinds, 15, 13), sorter).right, 0.97);
  EXPECT_THAT(sorter.held_out.counts.values, ::testing::Each(0));
}

TEST(Sorter, ItsFileDoesNotDependOnTheThreadsAndRefusesDamage) {
  const Matrix others = planted(200, kKinds, 4, 14);
  const Sorter sorter = learn(examples_of(5, 4, 15), others);
  Bytes file = encode(sorter);
  EXPECT_EQ(file, encode(learn(examples_of(5, 4, 15), others, 3)));
  EXPECT_EQ(decode(file, "").chances(others), sorter.chances(others));
  file[file.size() / 2] ^= 1;
  EXPECT_THROW(decode(file, ""), Error);
  Sorter misshapen = sorter;
  misshapen.scores.offsets.pop_back();
  EXPECT_THROW(decode(encode(misshapen), ""), Error);
}

}  // namespace
}  // namespace quadrat::sorting
