#pragma once

// Where an example's content is now.

#include "operations/browse/presence.h"
#include "quadrat/search/query.h"
#include "storage/catalog/files.h"

namespace quadrat {

// Fills in an example's hash, content and presence, and returns its content if that is stored.
// One that has a hash already is moved to an indexed file with that content, unless its own path
// still has it.
std::optional<catalog::Content> locate(Example& example, catalog::Database& database,
                                       Presences& presences, const Monitor& monitor);

// As locate, for an example that has nothing but its file to go by. If its hash is no longer that
// of any file, but its path is indexed, it stands for what is there now: a metadata edit does that.
std::optional<catalog::Content> locate_anew(Example& example, catalog::Database& database,
                                            Presences& presences, const Monitor& monitor);

}  // namespace quadrat
