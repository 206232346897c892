#include "storage/catalog/contents.h"

#include "quadrat/base/error.h"
#include "records/json.h"
#include "records/moments.h"
#include "storage/catalog/files.h"

namespace quadrat::catalog {
namespace {

std::optional<Content> select_content(Database& database, const char* column, const Value& key) {
  Rows rows = database.query(
      fmt::format("SELECT id, hash, extractors, band_settings, info, {} FROM contents WHERE {} = ?",
                  lacks_moments_condition(), column),
      {key});
  if (!rows.next()) return std::nullopt;
  const auto band_settings = rows.is_null(3) ? std::nullopt : std::optional(rows.text(3));
  return Content{rows.integer(0),
                 rows.text(1),
                 {rows.text(2), band_settings, rows.integer(5) != 0},
                 rows.cbor(4)};
}

std::size_t count_tiles(const Record& record) {
  std::size_t count = 0;
  for (const TileRun& run : record.tiles) {
    if (run.extractor == record.tiles.front().extractor) count += run.cells.size();
  }
  return count;
}

ContentId write_summary(Database& database, const std::string& hash, const Recipe& recipe,
                        const Record& record) {
  const auto& footprint = record.info.footprint;
  const auto edge = [&](double Bounds::* side) -> Value {
    return footprint ? Value(footprint->bounds.*side) : std::nullopt;
  };
  return database.integer(
      "INSERT INTO contents VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) "
      "ON CONFLICT (hash) DO UPDATE SET (extractors, band_settings, kind, west, south, east, "
      "north, "
      "ground_size, frames, tiles, info) = (?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12) "
      "RETURNING id",
      {hash, recipe.extractors, recipe.band_settings, Json(record.info.kind).get<std::string>(),
       edge(&Bounds::west), edge(&Bounds::south), edge(&Bounds::east), edge(&Bounds::north),
       footprint && footprint->ground_size > 0 ? Value(footprint->ground_size) : std::nullopt,
       record.frames.size(), count_tiles(record), Blob(Json::to_cbor(record.info))});
}

}  // namespace

std::string lacks_moments_condition() {
  return fmt::format(
      "(kind = 'video' AND NOT EXISTS (SELECT 1 FROM vectors "
      "WHERE vectors.content = contents.id AND frame = 0 AND extractor = '{}'))",
      kMomentsId);
}

std::optional<Content> find_content(Database& database, const std::string& hash) {
  return select_content(database, "hash", hash);
}

Content read_content(Database& database, ContentId id) {
  auto content = select_content(database, "id", id);
  if (!content) throw Error(About(database.path()), "has no content {}", id);
  return std::move(*content);
}

Content write_content(Database& database, const std::string& hash, Recipe recipe,
                      const Record& record) {
  if (record.info.rendering.empty()) recipe.band_settings.reset();
  const ContentId id = write_summary(database, hash, recipe, record);
  database.execute("DELETE FROM frames WHERE content = ?", {id});
  for (std::size_t number = 0; number < record.frames.size(); ++number) {
    const Frame& frame = record.frames[number];
    database.execute("INSERT INTO frames VALUES (?, ?, ?, ?, ?)",
                     {id, number, frame.time, frame.start, frame.end});
    database.execute("INSERT INTO thumbnails VALUES (?, ?, ?)",
                     {id, number, Blob(frame.thumbnail)});
    for (const auto& [extractor, vector] : frame.vectors) {
      database.execute("INSERT INTO vectors VALUES (?, ?, ?, ?)",
                       {id, number, extractor, Blob(vector)});
    }
  }
  for (const TileRun& run : record.tiles) {
    if (run.cells.empty()) continue;
    database.execute(
        "INSERT INTO tiles VALUES (?, ?, ?, ?, ?, ?)",
        {id, run.frame, run.extractor, run.cells.front(), Blob(run.cells), Blob(run.vectors)});
  }
  // Their vectors have changed, so the search index must see these files as new.
  for (const File& file : files_with_content(database, id)) write_file(database, file);
  return {id, hash, std::move(recipe), record.info};
}

void prune_contents(Database& database) {
  database.execute("DELETE FROM contents WHERE id NOT IN (SELECT content FROM files)");
}

std::vector<Frame> read_frame_times(Database& database, ContentId content) {
  std::vector<Frame> frames;
  Rows rows = database.query("SELECT time, start, end FROM frames WHERE content = ? ORDER BY frame",
                             {content});
  while (rows.next()) frames.push_back({rows.real(0), rows.real(1), rows.real(2)});
  return frames;
}

std::vector<Frame> read_frames(Database& database, ContentId content) {
  std::vector<Frame> frames = read_frame_times(database, content);
  Rows rows = database.query(
      "SELECT frame, extractor, vector FROM vectors WHERE content = ? AND extractor != ?",
      {content, kMomentsId});
  while (rows.next()) frames.at(rows.integer(0)).vectors[rows.text(1)] = rows.array<float>(2);
  return frames;
}

std::optional<std::vector<float>> read_moments(Database& database, ContentId content, int frame) {
  Rows rows =
      database.query("SELECT vector FROM vectors WHERE content = ? AND frame = ? AND extractor = ?",
                     {content, frame, kMomentsId});
  return rows.next() ? std::optional(rows.array<float>(0)) : std::nullopt;
}

Bytes read_thumbnail(Database& database, ContentId content, int frame) {
  Rows rows = database.query("SELECT jpeg FROM thumbnails WHERE content = ? AND frame = ?",
                             {content, frame});
  return rows.next() ? rows.array<std::uint8_t>(0) : Bytes{};
}

void for_each_tile_run(Database& database, ContentId content,
                       const std::function<void(TileRun)>& visit) {
  Rows rows = database.query(
      "SELECT frame, extractor, cells, vectors FROM tiles WHERE content = ? "
      "ORDER BY frame, extractor, first_cell",
      {content});
  while (rows.next()) {
    visit({static_cast<int>(rows.integer(0)), rows.text(1), rows.array<std::uint32_t>(2),
           rows.array<float>(3)});
  }
}

}  // namespace quadrat::catalog
