#include "storage/catalog/contents.h"

#include "quadrat/base/error.h"
#include "records/json.h"
#include "storage/catalog/landmarks.h"

namespace quadrat::catalog {
namespace {

std::optional<Content> select_content(Database& database, const char* column, const Value& key) {
  Rows rows = database.query(
      fmt::format("SELECT id, hash, info FROM contents WHERE {} = ?", column), {key});
  if (!rows.next()) return std::nullopt;
  const ContentId id = rows.integer(0);
  return Content{id, rows.text(1), read_analyses(database, id), rows.cbor(2)};
}

// A filter looks at each page's own bounds later, so these may be wider than needed.
std::optional<Bounds> bounds_of_all_pages(const MediaInfo& info) {
  std::optional<Bounds> all;
  if (info.footprint) all = info.footprint->bounds;
  for (const Page& page : info.pages) {
    if (!page.footprint) continue;
    const Bounds a = page.footprint->bounds;
    const Bounds b = all.value_or(a);
    const bool crosses_date_line = a != b && (a.west > a.east || b.west > b.east);
    all = {crosses_date_line ? -180 : std::min(a.west, b.west), std::min(a.south, b.south),
           crosses_date_line ? 180 : std::max(a.east, b.east), std::max(a.north, b.north)};
  }
  return all;
}

}  // namespace

std::optional<Content> find_content(Database& database, const std::string& hash) {
  return select_content(database, "hash", hash);
}

Content read_content(Database& database, ContentId id) {
  auto content = select_content(database, "id", id);
  if (!content) throw Error(About(database.path()), "has no content {}", id);
  return std::move(*content);
}

ContentId write_content(Database& database, const std::string& hash, const MediaInfo& info) {
  const auto& footprint = info.footprint;
  const std::optional<Bounds> bounds = bounds_of_all_pages(info);
  const auto edge = [&](double Bounds::* side) -> Value {
    return bounds ? Value((*bounds).*side) : std::nullopt;
  };
  return database.integer(
      "INSERT INTO contents VALUES (NULL, ?1, NULL, ?2, ?3, ?4, ?5, ?6, ?7, 0, 0, ?8) "
      "ON CONFLICT (hash) DO UPDATE SET (kind, west, south, east, north, ground_size, info) = "
      "(?2, ?3, ?4, ?5, ?6, ?7, ?8) RETURNING id",
      {hash, Json(info.kind).get<std::string>(), edge(&Bounds::west), edge(&Bounds::south),
       edge(&Bounds::east), edge(&Bounds::north),
       footprint && footprint->ground_size > 0 ? Value(footprint->ground_size) : std::nullopt,
       Blob(Json::to_cbor(info))});
}

void write_frames(Database& database, ContentId content, std::span<const Frame> frames) {
  database.execute("DELETE FROM analyses WHERE content = ?", {content});
  database.execute("DELETE FROM frames WHERE content = ?", {content});
  database.execute("UPDATE contents SET frames = ?, tiles = 0 WHERE id = ?",
                   {frames.size(), content});
  for (std::size_t number = 0; number < frames.size(); ++number) {
    const Frame& frame = frames[number];
    database.execute("INSERT INTO frames VALUES (?, ?, ?, ?, ?)",
                     {content, number, frame.time, frame.start, frame.end});
    database.execute("INSERT INTO thumbnails VALUES (?, ?, ?)",
                     {content, number, Blob(frame.thumbnail)});
  }
}

ContentId copy_content(Database& from, ContentId content, Database& to) {
  const Content original = read_content(from, content);
  const ContentId copy = write_content(to, original.hash, original.info);
  std::vector<Frame> frames = read_frames(from, content);
  for (int i = 0; i < std::ssize(frames); ++i)
    frames[i].thumbnail = read_thumbnail(from, content, i);
  write_frames(to, copy, frames);
  for (int i = 0; i < std::ssize(frames); ++i) write_vectors(to, copy, i, frames[i].vectors);
  for (Rows rows =
           from.query("SELECT frame, extractor, moments FROM moments WHERE content = ?", {content});
       rows.next();) {
    write_moments(to, copy, static_cast<int>(rows.integer(0)), rows.text(1),
                  rows.array<std::uint8_t>(2));
  }
  copy_landmarks(from, content, to, copy);
  for_each_tile_run(from, content, [&](const TileRun& run) { write_tile_run(to, copy, run); });
  for (const Analysis& analysis : original.analyses) set_state(to, copy, analysis);
  return copy;
}

void note_resave(Database& database, ContentId before, ContentId after) {
  database.execute(
      "UPDATE contents SET resave_of = (SELECT coalesce(resave_of, id) FROM contents WHERE id = ?) "
      "WHERE id = ?",
      {before, after});
}

void erase_content(Database& database, ContentId id) {
  database.execute("DELETE FROM contents WHERE id = ?", {id});
}

bool prune_contents(Database& database) {
  database.execute(
      "DELETE FROM contents WHERE id NOT IN (SELECT content FROM files) AND "
      "id NOT IN (SELECT content FROM set_aside)");
  return database.integer("SELECT changes()") > 0;
}

bool has_measurement(Database& database, bool (MediaInfo::*test)() const) {
  Rows rows = database.query(
      "SELECT info FROM analyses JOIN contents ON contents.id = content "
      "WHERE name = 'look' AND bands != '' AND content IN (SELECT content FROM files)");
  while (rows.next()) {
    if ((rows.cbor(0).get<MediaInfo>().*test)()) return true;
  }
  return false;
}

bool has_tiles(Database& database) {
  return database.integer("SELECT 1 FROM contents WHERE tiles > 0") != 0;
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
  Rows rows =
      database.query("SELECT frame, extractor, vector FROM vectors WHERE content = ?", {content});
  while (rows.next()) frames.at(rows.integer(0)).vectors[rows.text(1)] = rows.array<float>(2);
  return frames;
}

Bytes read_thumbnail(Database& database, ContentId content, int frame) {
  Rows rows = database.query("SELECT jpeg FROM thumbnails WHERE content = ? AND frame = ?",
                             {content, frame});
  return rows.next() ? rows.array<std::uint8_t>(0) : Bytes{};
}

}  // namespace quadrat::catalog
