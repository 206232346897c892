#pragma once

#include <vector>

#include "operations/ranking/ranking.h"

namespace quadrat {

// Picks the query's k hits from the start of a shortlist, so that one scene does not take them all:
// stretches of video are folded, `per_file` holds, and the tiles close around the examples get at
// most a fifth of the screen while there are others.
//
// `is_complete` says that no row follows the shortlist's last. Fewer than k come back only if it
// was too short.
std::vector<Candidate> fill_screen(std::span<const Candidate> shortlist, bool is_complete,
                                   const Ranking& ranking, const Query& query);

}  // namespace quadrat
