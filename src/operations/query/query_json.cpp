#include "operations/query/query_json.h"

#include "records/json.h"

namespace quadrat {
namespace feedback {
NLOHMANN_JSON_SERIALIZE_ENUM(Learner, {{Learner::automatic, "auto"},
                                       {Learner::mars, "mars"},
                                       {Learner::mindreader, "mindreader"}})
}  // namespace feedback

QUADRAT_DEFINE_JSON(Filter, under, name, kind, after, before, bbox)
QUADRAT_DEFINE_JSON(Query, text, not_text, k, tiles, weights, learner, filter, per_file)
QUADRAT_DEFINE_JSON(Example, address, relevance, hash, ground_size, vectors)

}  // namespace quadrat
