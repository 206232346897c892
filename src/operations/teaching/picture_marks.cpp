#include "operations/teaching/picture_marks.h"

#include "protocol/requests/analysers.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "storage/index/picture_vectors.h"

namespace quadrat::semantic {

std::vector<catalog::MarkTiles> describe_whole(Collection& collection, const FileOutline& file,
                                               const Address& item, const Monitor& monitor) {
  ExtractSettings settings = collection.settings().extract;
  settings.tiles = false;
  const auto as_kept = [&](const Vectors& vectors, const MediaInfo& info) {
    return catalog::as_one_tile(vectors, catalog::band_settings_for(info, settings), info.size);
  };
  if (const std::optional<int> frame = marked_frame(file, item)) {
    const Session session = collection.read();
    if (has_stored_vectors(session.database(), file, RowFormat(settings, Level::frames))) {
      return as_kept(catalog::read_frames(session.database(), file.content).at(*frame).vectors,
                     file.info);
    }
  }
  const auto reply = collection.workers().call(requests::DescribeRegion{item, settings}, monitor);
  return as_kept(reply.as_picture, reply.info);
}

void renew_picture_marks(Collection& collection, const Monitor& monitor) {
  const ExtractSettings settings = collection.settings().extract;
  std::vector<catalog::ClassMark> marks = catalog::marks_without_tiles(
      collection.read().database(), telling_extractor(settings).id, settings);
  std::erase_if(marks, [](const auto& mark) { return mark.address.region.has_value(); });
  for (std::size_t done = 0; const catalog::ClassMark& mark : marks) {
    monitor.progress("Reading marks", done++, marks.size());
    std::vector<catalog::MarkTiles> vectors;
    failure_of([&] {
      const FileOutline file = identified(collection, mark.address.path, monitor);
      if (mark.hash != catalog::own_hash(file.hash)) return;
      vectors = describe_whole(collection, file, mark.address, monitor);
    });
    if (vectors.empty()) continue;
    Session session = collection.write(&monitor);
    catalog::write_mark_tiles(session.database(), mark.id, vectors);
    session.commit();
  }
}

std::optional<catalog::MarkTiles> kept_picture(catalog::Database& database, catalog::MarkId id,
                                               const ExtractSettings& settings) {
  const Extractor extractor = telling_extractor(settings);
  for (catalog::MarkTiles& each : catalog::read_mark_tiles(database, id)) {
    if (each.extractor == extractor.id && std::ssize(each.vectors) == extractor.dim() &&
        (each.band_settings.empty() || each.band_settings == band_settings(settings))) {
      return std::move(each);
    }
  }
  return std::nullopt;
}

}  // namespace quadrat::semantic
