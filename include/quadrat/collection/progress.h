#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace quadrat {

// How far one analysis has got, in files.
struct AnalysisProgress {
  std::string name;
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t total = 0;
};

struct Progress {
  bool is_unfinished = false;  // `index` is running or was interrupted, so files may be missing
  std::vector<AnalysisProgress> analyses;  // those that the settings ask for, cheapest first
};

}  // namespace quadrat
