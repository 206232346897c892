#pragma once

// Divides pictures into groups of like ones: k-means, started from Ward's hierarchy ("Hierarchical
// grouping to optimize an objective function", JASA 1963) and cut where the silhouette is best
// (Rousseeuw, "Silhouettes", J. Comput. Appl. Math. 1987). It draws no random numbers.

#include <functional>
#include <optional>
#include <vector>

#include "methods/sorting/spread.h"
#include "quadrat/base/monitor.h"

namespace quadrat::sorting {

inline constexpr std::size_t kMostGroups = 200;

// Gives the vectors of some pictures, so that all need never be in memory. Called from any thread.
using ReadVectors = std::function<Matrix(const Rows& pictures)>;

// The largest group comes first, and in each the most typical picture. Every picture below `count`
// is in one. There are fewer groups than wanted only if there are too few different pictures.
std::vector<Rows> group(std::size_t count, const ReadVectors& read,
                        std::optional<std::size_t> wanted, int threads = 1,
                        const Monitor& monitor = {});

}  // namespace quadrat::sorting
