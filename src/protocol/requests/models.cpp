#include "protocol/requests/models.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(SetUpModel, model)
QUADRAT_DEFINE_JSON(LoadModel, model)
QUADRAT_DEFINE_JSON(EmbedText, model, phrases)

}  // namespace quadrat::requests
