#include "protocol/requests/models.h"

#include "records/json.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(TimeModel, samples)
QUADRAT_DEFINE_JSON(TimeModel::Reply, reading, network)
QUADRAT_DEFINE_JSON(SetUpModel, model)
QUADRAT_DEFINE_JSON(LoadModel, model)
QUADRAT_DEFINE_JSON(EmbedText, model, phrases)
QUADRAT_DEFINE_JSON(EmbedText::Reply, vectors, odds_scale, odds_bias)

}  // namespace quadrat::requests
