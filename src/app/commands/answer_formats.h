#pragma once

// An answer as JSON, and that JSON in the other forms that a user may ask for.

#include <string>

#include "quadrat/base/json_fwd.h"
#include "quadrat/search/query.h"

namespace quadrat::commands {

// For an entry of a long list. Filling it takes half as long as making one from a list of pairs.
Json roomy_object();

// Adds `state` unless the file is where it should be.
void add_presence(Presence presence, Json& json);

Json json_of(const Example& example);
Json json_of(const Hit& hit);
Json json_of(const Answer& answer);

std::string answer_as_table(const Json& answer);
std::string answer_as_csv(const Json& answer);

// A FeatureCollection (RFC 7946). A hit without a georeference has no geometry.
std::string answer_as_geojson(const Json& answer);

}  // namespace quadrat::commands
