#pragma once

#include <vector>

#include "operations/duplicates/disk.h"
#include "operations/duplicates/examiner.h"

namespace quadrat {

// An indexed file that may have copies.
struct Candidate {
  Copy copy;  // what the catalogue knows
  std::uint32_t subject = 0;
  OnDisk disk;
};

using DuplicateFamily = std::vector<DuplicateGroup>;

// Decides which of a cluster's files to keep. Leaves out those that turn out to have no copy.
std::vector<DuplicateFamily> rank_cluster(std::vector<Candidate> files, Examiner& examiner,
                                          const Monitor& monitor);

}  // namespace quadrat
