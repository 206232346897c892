#pragma once

#include "app/server/uploads.h"
#include "quadrat/collection/collection.h"

namespace quadrat::server {

// Answers /api/media/{id}/{form}. An id is a content's number or an upload's name, never a path.
// Thread-safe.
class Media {
 public:
  Media(Collection& collection, const Uploads& uploads)
      : collection_(collection), uploads_(uploads) {}

  Response serve(std::string_view id, std::string_view form, const Request& request,
                 const Monitor& monitor);

 private:
  Collection& collection_;
  const Uploads& uploads_;
  Quota conversions_{kConversionsAtOnce, "conversions"};
};

}  // namespace quadrat::server
