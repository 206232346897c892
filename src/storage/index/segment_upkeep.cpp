#include "storage/index/segment_upkeep.h"

#include <sys/stat.h>

#include <algorithm>
#include <random>

#include "base/hash.h"
#include "storage/catalog/database.h"
#include "storage/catalog/settings.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// Reading this many rows from the catalogue takes about a millisecond.
constexpr std::size_t kMostLooseRows = 128;
// Bounds the memory that building takes, however large the collection.
constexpr std::size_t kMostSegmentFloats = std::size_t{1} << 26;
// New rows absorb a segment up to this many times their number, so there are few segments and a
// row is rebuilt a logarithmic number of times.
constexpr std::size_t kGrowth = 4;

fs::path segment_folder(const Collection& collection) {
  return collection.folder() / "search-index";
}

// Empty if a file is missing; an indexer may delete it at any moment.
std::string stamp_of_segment(const fs::path& stem) try {
  std::string stamp;
  for (const fs::path& path : Segment::paths_of(stem)) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return "";
    stamp += fmt::format("{} {} {} {};", status.st_size, status.st_ino, status.st_ctime,
                         stamp_of(path, /*may_have_sidecars=*/false).modified);
  }
  return stamp;
} catch (const Error&) {
  return "";
}

std::string hash_of_segment(const fs::path& stem, const Monitor& monitor) {
  std::string hash;
  for (const fs::path& path : Segment::paths_of(stem)) hash += content_hash(path, monitor);
  return hash;
}

std::size_t rows_after(catalog::Database& database, Level level, catalog::FileId after) {
  return database.integer(
      fmt::format("SELECT total({}) FROM files JOIN contents ON contents.id = content "
                  "WHERE files.id > ? AND companion_of IS NULL",
                  name_of(level)),
      {after});
}

// Works out the segments that a level should have, and writes those that are new.
class Planner {
 public:
  Planner(Collection& collection, catalog::Database& database, const RowFormat& format,
          const Monitor& monitor)
      : collection_(collection), database_(database), format_(format), monitor_(monitor) {}

  std::vector<SegmentEntry> plan(Upkeep upkeep) {
    for (const SegmentEntry& entry : list_segments(database_, format_)) review(entry, upkeep);
    std::size_t rows = rows_after(database_, format_.level(), covered());
    if (rows > kMostLooseRows || (rows > 0 && entries_.empty())) {
      while (!entries_.empty() && rows_.back() <= kGrowth * rows &&
             rows_.back() + rows <= most_rows()) {
        rows += rows_.back();
        entries_.pop_back();
        rows_.pop_back();
      }
      build_up_to(last_file(database_));
    }
    return std::move(entries_);
  }

  int damaged = 0;

 private:
  catalog::FileId covered() const { return entries_.empty() ? 0 : entries_.back().last_file; }
  std::size_t most_rows() const { return kMostSegmentFloats / format_.dim(); }

  void review(SegmentEntry entry, Upkeep upkeep) {
    const auto segment = open_checked(entry, upkeep);
    if (!segment) {
      ++damaged;
      monitor_.warn("part of the search index was missing or damaged; rebuilding it");
      build_up_to(entry.last_file);
      return;
    }
    const std::size_t removed = removed_from(database_, entry, *segment).size();
    if (removed > (upkeep == Upkeep::routine ? segment->files().size() / 4 : 0)) {
      build_up_to(entry.last_file);
      return;
    }
    entries_.push_back(std::move(entry));
    rows_.push_back(segment->rows().size());
  }

  // A copied collection has new stamps and sound segments, so a changed stamp only prompts a read.
  std::unique_ptr<Segment> open_checked(SegmentEntry& entry, Upkeep upkeep) const {
    const fs::path stem = segment_stem(collection_, entry);
    try {
      if (upkeep == Upkeep::verify || !is_untouched(collection_, entry)) {
        entry.stamp = stamp_of_segment(stem);
        if (hash_of_segment(stem, monitor_) != entry.hash) return nullptr;
      }
      return std::make_unique<Segment>(stem);
    } catch (const Error&) {
      return nullptr;
    }
  }

  void build_up_to(catalog::FileId last) {
    catalog::Rows files = database_.query(
        fmt::format("SELECT files.id, {} FROM files JOIN contents ON contents.id = content "
                    "WHERE files.id > ? AND files.id <= ? ORDER BY files.id",
                    name_of(format_.level())),
        {covered(), last});
    std::size_t rows = 0;
    while (files.next()) {
      if (rows > 0 && rows + files.integer(1) > most_rows()) {
        build_segment(files.integer(0) - 1);
        rows = 0;
      }
      rows += files.integer(1);
    }
    build_segment(last);
  }

  void build_segment(catalog::FileId last) {
    const auto files = catalog::files_between(database_, covered(), last);
    if (files.empty()) return;
    monitor_.progress("Building the search index", 0, 0);
    std::random_device random;
    SegmentEntry entry{
        .name = fmt::format("{}-{:08x}{:08x}", name_of(format_.level()), random(), random()),
        .last_file = last,
        .last_removal = last_removal(database_)};
    const fs::path stem = segment_stem(collection_, entry);
    mkdir(stem.parent_path().c_str(), S_IRWXU);

    Segment segment(database_, format_, files, monitor_);
    rows_.push_back(segment.rows().size());
    std::move(segment).save(stem, format_, collection_.threads(), monitor_);
    entry.hash = hash_of_segment(stem, monitor_);
    entry.stamp = stamp_of_segment(stem);
    entries_.push_back(std::move(entry));
  }

  Collection& collection_;
  catalog::Database& database_;
  const RowFormat& format_;
  const Monitor& monitor_;
  std::vector<SegmentEntry> entries_;
  std::vector<std::size_t> rows_;  // of each entry
};

void publish(Collection& collection, const RowFormat& format,
             std::span<const SegmentEntry> entries) {
  Session session = collection.write();
  const char* level = name_of(format.level());
  session.database().execute("DELETE FROM segments WHERE level = ?", {level});
  for (const SegmentEntry& entry : entries) {
    session.database().execute("INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)",
                               {entry.name, level, format.key(), entry.last_file,
                                entry.last_removal, entry.hash, entry.stamp});
  }
  session.commit();
}

// Replaced segments, and what a killed run left. A reader that has one mapped keeps it until done.
void delete_unlisted_files(Collection& collection) {
  const Session session = collection.read();
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(segment_folder(collection), ignored)) {
    const fs::path& path = file.path();
    const auto own_paths = Segment::paths_of(fs::path(path).replace_extension());
    if (std::ranges::count(own_paths, path) > 0 &&
        session.database().integer("SELECT 1 FROM segments WHERE name = ?", {path.stem()}) == 0) {
      fs::remove(path, ignored);
    }
  }
}

}  // namespace

std::vector<SegmentEntry> list_segments(catalog::Database& database, const RowFormat& format) {
  catalog::Rows rows = database.query(
      "SELECT name, last_file, last_removal, hash, stamp FROM segments "
      "WHERE level = ? AND layout = ? ORDER BY last_file",
      {name_of(format.level()), format.key()});
  std::vector<SegmentEntry> entries;
  while (rows.next()) {
    entries.push_back({rows.text(0), rows.integer(1), rows.integer(2), rows.text(3), rows.text(4)});
  }
  return entries;
}

fs::path segment_stem(const Collection& collection, const SegmentEntry& entry) {
  return segment_folder(collection) / entry.name;
}

bool is_untouched(const Collection& collection, const SegmentEntry& entry) {
  return stamp_of_segment(segment_stem(collection, entry)) == entry.stamp;
}

std::vector<catalog::FileId> removed_from(catalog::Database& database, const SegmentEntry& entry,
                                          const Segment& segment) {
  catalog::Rows rows = database.query("SELECT file FROM removals WHERE id > ? AND file <= ?",
                                      {entry.last_removal, entry.last_file});
  std::vector<catalog::FileId> removed;
  while (rows.next()) {
    if (segment.find(rows.integer(0)) != nullptr) removed.push_back(rows.integer(0));
  }
  std::ranges::sort(removed);
  return removed;
}

catalog::FileId last_file(catalog::Database& database) {
  return database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'files'");
}

std::int64_t last_removal(catalog::Database& database) {
  return database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'removals'");
}

bool is_segment_due(catalog::Database& database, const RowFormat& format, catalog::FileId after) {
  // More than an indexer leaves: during its run, searches should not build after every batch.
  constexpr std::size_t kMostRowsScanned = 32 * kMostLooseRows;
  return rows_after(database, format.level(), after) > kMostRowsScanned;
}

int update_segments(Collection& collection, Level level, Upkeep upkeep, const Monitor& monitor) {
  const Lock lock = collection.lock("segments", "the search index to be built", monitor);
  const Session session = collection.read(&monitor);
  catalog::Database& database = session.database();
  const RowFormat format(catalog::read_settings(database).extract, level);
  Planner planner(collection, database, format, monitor);
  const auto entries = format.dim() > 0 ? planner.plan(upkeep) : std::vector<SegmentEntry>{};
  const auto listed =
      database.integer("SELECT count(*) FROM segments WHERE level = ?", {name_of(level)});
  if (entries != list_segments(database, format) || listed != std::ssize(entries)) {
    publish(collection, format, entries);
  }
  delete_unlisted_files(collection);
  return planner.damaged;
}

}  // namespace quadrat
