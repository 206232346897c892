#pragma once

#include <span>
#include <string>
#include <utility>

#include "methods/features/statistics.h"
#include "quadrat/records/record.h"

namespace quadrat::features {

// How one block is made from the measurements of a picture or a tile.
template <class Measurements>
struct Ingredient {
  const char* name;
  int size;
  // Balances the blocks, so that every default weight is 1, and unrelated pictures are about 1
  // apart.
  float scale;
  void (*append)(const Measurements&, Values&);
};

template <class Measurements>
using Recipe = std::span<const Ingredient<Measurements>>;

template <class Measurements>
Extractor extractor_of(std::string id, Recipe<Measurements> recipe) {
  Extractor extractor{std::move(id), {}};
  for (const auto& block : recipe) extractor.blocks.push_back({block.name, block.size});
  return extractor;
}

template <class Measurements>
Values follow(Recipe<Measurements> recipe, const Measurements& measurements) {
  Values values;
  for (const auto& block : recipe) {
    const std::size_t first = values.size();
    block.append(measurements, values);
    for (float& value : std::span(values).subspan(first)) value *= block.scale;
  }
  return values;
}

}  // namespace quadrat::features
