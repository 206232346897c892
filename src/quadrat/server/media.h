#pragma once

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "quadrat/server/uploads.h"

namespace quadrat::server {

// Answers /api/media/{id}/{form}. An id is a content's number or an upload's name, never a path.
// The forms are thumbnail, picture, clip and original.
Response serve_media(Collection& collection, const Uploads& uploads, std::string_view id,
                     std::string_view form, const Request& request, const Monitor& monitor);

// A JPEG that fits a square, rendered by a worker.
std::string render_jpeg(Collection& collection, const Address& item, int side,
                        const Monitor& monitor);

}  // namespace quadrat::server
