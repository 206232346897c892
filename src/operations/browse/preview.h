#pragma once

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "storage/catalog/contents.h"

namespace quadrat {

inline constexpr int kPreviewSide = 256;

// A small JPEG of any item: the stored thumbnail if it has one, so its drive may be offline.
Bytes preview(Collection& collection, const Address& item, const Monitor& monitor = {});

// Empty unless `part`, whose path is not used, is the whole content or one of its key frames.
// While a video is offline, a key frame stands in for the other moments of its stretch.
Bytes stored_thumbnail(catalog::Database& database, catalog::ContentId content,
                       const Address& part);

struct Rendering {
  Bytes jpeg;
  MediaInfo info;  // of the whole file
};

// Has a worker read any item, at most `side` pixels across.
Rendering render_item(Collection& collection, const Address& item, int side,
                      const Monitor& monitor);

}  // namespace quadrat
