#pragma once

// The words of a query (docs/models.md). A model puts all text in one region of its space and all
// pictures in another, so words are not a mark: no picture lies near them, and they would inflate
// every spread that a learner measures. They act as a direction in which to move the search.

#include <span>
#include <vector>

#include "methods/feedback/feedback.h"
#include "operations/query/items.h"

namespace quadrat {

class Words {
 public:
  static bool are_in(const Query& query) { return !query.text.empty() || !query.not_text.empty(); }

  // Has a worker embed them. Throws an Error that says what to do if the model reads no text.
  Words(Collection& collection, const RowFormat& format, const Query& query,
        const Monitor& monitor);

  // One for each dimension; only the model's are not zero.
  const std::vector<float>& weights() const { return weights_; }

  // Any of the marks may be missing, but a like or a wanted phrase must be there.
  feedback::Plan plan(feedback::Learner learner, std::span<const feedback::Mark> marks) const;

  // Adds the words' say to the scores that a learner gave a shortlist from `marks` marks.
  void rescore(std::span<Candidate> shortlist, const SearchIndex& index, std::size_t marks) const;

 private:
  std::vector<float> weights_;
  std::vector<float> direction_;  // as long as a row
  bool wants_something_;
};

}  // namespace quadrat
