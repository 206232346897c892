#pragma once

// Makes sorters. Neither function draws random numbers, or names the classes or the extractor.

#include <vector>

#include "methods/sorting/sorter.h"
#include "quadrat/base/monitor.h"

namespace quadrat::sorting {

struct Examples {
  Matrix vectors;
  std::vector<Label> labels;
  std::vector<std::size_t> sources;  // those of one, such as a video, are held out together
};

// Each of two or more classes needs an example. `others` are pictures like those to be sorted, of
// any class or none, but no examples; there need not be any.
Sorter learn_from_examples(const Examples& examples, std::size_t classes, const Matrix& others,
                           int threads = 1, const Monitor& monitor = {});

// From the embeddings of a phrase for each class, and of some that would suit any picture.
Sorter learn_from_words(const Matrix& phrases, const Matrix& vague_phrases);

}  // namespace quadrat::sorting
