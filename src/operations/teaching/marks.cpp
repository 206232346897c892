#include "quadrat/semantic/marks.h"

#include <algorithm>

#include "operations/analysis/describe.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/json.h"
#include "storage/catalog/database.h"
#include "storage/catalog/settings.h"
#include "storage/index/row_format.h"
#include "storage/sources/identity.h"

namespace quadrat::semantic {
namespace {

constexpr auto kOwner = catalog::MarkOwner::tile_class;

Classes read_classes(catalog::Database& database) {
  Classes classes;
  catalog::Rows rows = database.query("SELECT name, colour FROM classes ORDER BY id");
  while (rows.next())
    classes.push_back({rows.text(0), static_cast<std::uint32_t>(rows.integer(1))});
  return classes;
}

// Returns the name as it was first spelt.
std::string write_class(catalog::Database& database, const std::string& name,
                        std::optional<std::uint32_t> colour) {
  Classes classes = read_classes(database);
  const Label label = add_class(classes, name, colour);
  database.execute(
      "INSERT INTO classes (name, colour) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET colour = ?2",
      {classes[label].name, colour.value_or(classes[label].colour)});
  return classes[label].name;
}

// None unless the item is exactly one stored tile of a picture. Runs may interleave, so a few of
// those that start before the tile are looked into.
Vectors stored_tile(catalog::Database& database, const catalog::Content& content,
                    const Address& item, const RowFormat& format) {
  const TileGrid grid(content.info.size, format.settings().tile_size);
  if (!item.region || item.time || content.info.kind == Kind::video) return {};
  const std::vector<std::uint32_t> cells = cells_of(item, grid);
  if (cells.size() != 1 || grid.region(cells[0]) != *item.region) return {};

  Vectors vectors;
  for (const Extractor& extractor : format.extractors()) {
    catalog::Rows rows = database.query(
        "SELECT cells, vectors FROM tiles WHERE content = ? AND frame = 0 AND extractor = ? "
        "AND first_cell <= ? ORDER BY first_cell DESC LIMIT 8",
        {content.id, extractor.id, cells[0]});
    while (!vectors.contains(extractor.id) && rows.next()) {
      const auto run = rows.array<std::uint32_t>(0);
      const auto found = std::ranges::find(run, cells[0]);
      if (found == run.end()) continue;
      const auto values = rows.array<float>(1);
      const auto first = values.begin() + (found - run.begin()) * extractor.dim();
      vectors[extractor.id].assign(first, first + extractor.dim());
    }
  }
  return format.missing_from(content.analyses) == 0 && format.missing_from(vectors) == 0
             ? vectors
             : Vectors();
}

// Reading the region checks that it exists, and gives vectors that outlast the file.
catalog::Mark describe_mark(Collection& collection, const Address& item, const Monitor& monitor) {
  const Session session = collection.read();
  const auto content = stored_content(session.database(), item.path, monitor);
  catalog::Mark mark{.hash = content ? content->hash : identity_hash(item.path, monitor),
                     .address = item};
  ExtractSettings settings = catalog::read_settings(session.database()).extract;
  settings.tiles = true;
  if (content) {
    mark.vectors = stored_tile(session.database(), *content, item, {settings, Level::tiles});
    if (!mark.vectors.empty()) return mark;
  }
  auto region = collection.workers().call(requests::DescribeRegion{item, settings}, monitor);
  const bool is_video = region.info.kind == Kind::video;
  if (item.end || is_video != item.time.has_value()) {
    throw UsageError(About(to_string(item)), "mark a picture, or one moment of a video");
  }
  mark.vectors = std::move(region.as_tile);
  return mark;
}

}  // namespace

Teaching read_teaching(Collection& collection) {
  if (!collection.exists()) return {};
  const Session session = collection.read();
  return {read_classes(session.database()), catalog::read_marks(session.database(), kOwner)};
}

void define_class(Collection& collection, const std::string& name,
                  std::optional<std::uint32_t> colour) {
  Session session = collection.write();
  write_class(session.database(), name, colour);
  session.commit();
}

void rename_class(Collection& collection, const std::string& name, const std::string& new_name) {
  Session session = collection.write();
  catalog::Database& database = session.database();
  Classes classes = read_classes(database);
  const auto renamed = classes.begin() + require_class(classes, name);
  const std::string old_name = renamed->name;
  classes.erase(renamed);
  if (find_class(classes, new_name)) throw UsageError("there is already a class '{}'", new_name);
  add_class(classes, new_name);
  const std::vector<catalog::Value> names{classes.back().name, old_name};
  database.execute("UPDATE classes SET name = ? WHERE name = ?", names);
  database.execute("UPDATE marks SET name = ? WHERE owner = 'class' AND name = ?", names);
  session.commit();
}

void delete_class(Collection& collection, const std::string& name) {
  Session session = collection.write();
  const Classes classes = read_classes(session.database());
  const std::string& doomed = classes[require_class(classes, name)].name;
  catalog::remove_marks(session.database(), kOwner, doomed);
  session.database().execute("DELETE FROM classes WHERE name = ?", {doomed});
  session.commit();
}

void mark(Collection& collection, std::span<const Address> items, const std::string& name,
          const Monitor& monitor) {
  std::vector<catalog::Mark> marks;
  for (const Address& item : items) {
    monitor.progress("Marking", marks.size(), items.size());
    marks.push_back(describe_mark(collection, item, monitor));
  }
  Session session = collection.write();
  const std::string spelling = write_class(session.database(), name, {});
  for (catalog::Mark& each : marks) {
    each.name = spelling;
    catalog::remove_marks_at(session.database(), kOwner, each);
    catalog::add_mark(session.database(), kOwner, each);
  }
  session.commit();
}

void unmark(Collection& collection, std::span<const Address> items) {
  Session session = collection.write();
  const std::vector<catalog::Mark> marks = catalog::read_marks(session.database(), kOwner);
  for (const Address& item : items) {
    const auto found = std::ranges::find(marks, item, &catalog::Mark::address);
    if (found == marks.end()) throw UsageError(About(to_string(item)), "is not marked");
    catalog::remove_marks_at(session.database(), kOwner, *found);
  }
  session.commit();
}

std::vector<std::uint32_t> cells_of(const Address& mark, const TileGrid& grid) {
  const int side = grid.tile_size;
  const Region whole{0, 0, grid.columns * side, grid.rows * side};
  const Region area = intersection(mark.region.value_or(whole), whole);
  if (area.empty()) return {};
  std::vector<std::uint32_t> cells;
  for (int y = area.y / side; y * side < area.y + area.height; ++y) {
    for (int x = area.x / side; x * side < area.x + area.width; ++x) {
      const Region tile = grid.region(y * grid.columns + x);
      if (2 * intersection(tile, area).size().area() > tile.size().area()) {
        cells.push_back(y * grid.columns + x);
      }
    }
  }
  if (cells.empty()) {
    cells.push_back((area.y + area.height / 2) / side * grid.columns +
                    (area.x + area.width / 2) / side);
  }
  return cells;
}

}  // namespace quadrat::semantic
