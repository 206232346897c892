#pragma once

#include "methods/copies/merits.h"
#include "methods/copies/window.h"

namespace quadrat::copies {

// Which of two copies has the finer true detail, judged in a window of their own pixels around
// `centre` of the first. `map` says where the first lies in the second.
//
// One of them gets Merit::resolution, unenlarged or quality; both do if that cannot be told, and
// neither if their pixels are equal.
struct DetailVerdict {
  Balance balance;
  bool by_descent = false;  // the lesser was demonstrably made from the better
};
DetailVerdict weigh_detail(const Picture& first, const Picture& second, const Affine& map,
                           Point centre);

}  // namespace quadrat::copies
