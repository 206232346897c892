#pragma once

// The words of a query (docs/models.md). A model puts all text in one region of its space and all
// pictures in another, so words are not a mark: no picture lies near them, and they would inflate
// every spread that a learner measures. They act as a direction in which to move the search.

#include <span>
#include <vector>

#include "methods/feedback/feedback.h"
#include "operations/query/corpus.h"
#include "operations/ranking/scorers.h"

namespace quadrat {

// What is not wanted counts for less than what is, as in Rocchio's rule.
inline constexpr double kAgainst = 1.0 / 3;

class Words {
 public:
  static bool are_in(const Query& query) { return !query.text.empty() || !query.not_text.empty(); }

  // Throws UsageError if there are too many, or one is empty or too long.
  static void check(const Query& query);

  // One for each dimension; only the model's are not zero. Throws an Error that says what to do if
  // the model reads no text.
  static std::vector<float> weights(const RowFormat& format);

  // Has a worker embed them.
  Words(workers::Pool& workers, const RowFormat& format, const Query& query,
        const Monitor& monitor);

  // Moves what was learnt from likes towards the words.
  void steer(feedback::Plan& plan) const;

  // For a search without likes.
  feedback::Plan plan(std::span<const feedback::Mark> unlikes) const;

  // Adds the words' say to the scores that a learner gave from `marks` marks.
  Scorer scorer(std::size_t marks) const;

  // The wanted phrases that nothing among the corpus's selection seems to show. The rows of a
  // shortlist often settle that without another search.
  std::vector<std::string> unmatched(Corpus& corpus, const SearchIndex& index,
                                     std::span<const Candidate> shortlist) const;

 private:
  double log_odds(double squared_distance) const;

  std::vector<float> weights_;
  std::vector<float> direction_;            // as long as a row
  std::vector<std::vector<float>> wanted_;  // likewise, one for each phrase of Query::text
  double odds_scale_ = 0;
  double odds_bias_ = 0;
};

}  // namespace quadrat
