#pragma once

#include "app/server/http.h"
#include "quadrat/base/json_fwd.h"

namespace quadrat::server {

Response json_response(Json json);

// What `answer` throws becomes a status and {"error": message}, with "subject" and "cause" if
// it has those.
Response answer_or_error(const std::function<Response()>& answer);

}  // namespace quadrat::server
