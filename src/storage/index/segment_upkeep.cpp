#include "storage/index/segment_upkeep.h"

#include <sys/stat.h>

#include <algorithm>
#include <random>

#include "base/hash.h"
#include "storage/catalog/settings.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// Reading this many rows from the catalogue takes about a millisecond.
constexpr std::size_t kMostLooseRows = 128;
// New rows absorb a segment up to this many times their number, so there are few segments and a
// row is rebuilt a logarithmic number of times.
constexpr std::size_t kGrowth = 4;

fs::path segment_folder(const Collection& collection) {
  return collection.folder() / "search-index";
}

// Empty if a file is missing; an indexer may delete it at any moment.
std::string stamp_of_segment(const fs::path& stem) try {
  std::string stamp;
  for (const fs::path& path : segment_paths(stem)) {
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
  for (const fs::path& path : segment_paths(stem)) hash += content_hash(path, monitor);
  return hash;
}

std::size_t rows_after(catalog::Database& database, Level level, catalog::FileId after) {
  const catalog::FileCounts counts = catalog::count_files(database, after);
  return level == Level::frames ? counts.frames : counts.tiles;
}

std::vector<SegmentEntry> list_segments(catalog::Database& database, const SegmentKind& kind) {
  return catalog::read_segments(database, kind.name, kind.key);
}

bool is_untouched(const Collection& collection, const SegmentEntry& entry) {
  return stamp_of_segment(segment_stem(collection, entry)) == entry.stamp;
}

// Works out the segments that a kind should have, and writes those that are new.
class Planner {
 public:
  Planner(Collection& collection, catalog::Database& database, const SegmentKind& kind,
          const Monitor& monitor)
      : collection_(collection), database_(database), kind_(kind), monitor_(monitor) {}

  std::vector<SegmentEntry> plan(Upkeep upkeep) {
    for (const SegmentEntry& entry : list_segments(database_, kind_)) review(entry, upkeep);
    std::size_t rows = rows_after(database_, kind_.level, covered());
    if (rows > kMostLooseRows || (rows > 0 && entries_.empty())) {
      while (!entries_.empty() && rows_.back() <= kGrowth * rows &&
             rows_.back() + rows <= kind_.most_rows) {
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

  void review(SegmentEntry entry, Upkeep upkeep) {
    const auto segment = open_checked(entry, upkeep);
    if (!segment) {
      ++damaged;
      monitor_.warn("part of the search index was missing or damaged; rebuilding it");
      build_up_to(entry.last_file);
      return;
    }
    const std::size_t removed = std::ranges::count_if(
        catalog::removed_since(database_, entry),
        [&](catalog::FileId file) { return std::ranges::binary_search(segment->files, file); });
    if (removed > (upkeep == Upkeep::routine ? segment->files.size() / 4 : 0)) {
      build_up_to(entry.last_file);
      return;
    }
    entries_.push_back(std::move(entry));
    rows_.push_back(segment->rows);
  }

  // A copied collection has new stamps and sound segments, so a changed stamp only prompts a read.
  std::optional<SegmentKind::Contents> open_checked(SegmentEntry& entry, Upkeep upkeep) const {
    const fs::path stem = segment_stem(collection_, entry);
    try {
      if (upkeep == Upkeep::verify || !is_untouched(collection_, entry)) {
        entry.stamp = stamp_of_segment(stem);
        if (hash_of_segment(stem, monitor_) != entry.hash) return std::nullopt;
      }
      return kind_.read(stem);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void build_up_to(catalog::FileId last) {
    SegmentOptions next;
    for (const auto& [file, rows] :
         catalog::row_counts(database_, name_of(kind_.level), covered(), last)) {
      if (next.rows > 0 && next.rows + rows > kind_.most_rows) {
        build_segment(file - 1, std::exchange(next, {}));
      }
      next.rows += rows;
      next.rows_of_largest_file = std::max(next.rows_of_largest_file, rows);
    }
    build_segment(last, next);
  }

  void build_segment(catalog::FileId last, SegmentOptions options) {
    const auto files = catalog::files_between(database_, covered(), last);
    if (files.empty()) return;
    monitor_.progress("Building the search index", 0, 0);
    std::random_device random;
    SegmentEntry entry{.name = fmt::format("{}-{:08x}{:08x}", kind_.name, random(), random()),
                       .last_file = last,
                       .last_removal = last_removal(database_)};
    const fs::path stem = segment_stem(collection_, entry);
    mkdir(stem.parent_path().c_str(), S_IRWXU);

    options.threads = collection_.threads();
    rows_.push_back(kind_.write(stem, database_, files, options, monitor_));
    entry.hash = hash_of_segment(stem, monitor_);
    entry.stamp = stamp_of_segment(stem);
    entries_.push_back(std::move(entry));
  }

  Collection& collection_;
  catalog::Database& database_;
  const SegmentKind& kind_;
  const Monitor& monitor_;
  std::vector<SegmentEntry> entries_;
  std::vector<std::size_t> rows_;  // of each entry
};

// Replaced segments, and what a killed run left. A reader that has one mapped keeps it until done.
void delete_unlisted_files(Collection& collection) {
  const Session session = collection.read();
  std::error_code ignored;
  for (const auto& file : fs::directory_iterator(segment_folder(collection), ignored)) {
    const fs::path& path = file.path();
    const std::string name = path.filename();
    if ((path.extension() == ".rows" || path.extension() == ".vectors" ||
         path.extension() == ".landmarks") &&
        !catalog::has_segment(session.database(), name.substr(0, name.find('.')))) {
      fs::remove(path, ignored);
    }
  }
}

// Returns whether a segment was found damaged or missing.
bool update_segments(Collection& collection, KindFor kind_for, Upkeep upkeep,
                     const Monitor& monitor) {
  const Lock lock = collection.lock("segments", "the search index to be built", monitor);
  const Session session = collection.read(&monitor);
  catalog::Database& database = session.database();
  const SegmentKind kind = kind_for(database);
  Planner planner(collection, database, kind, monitor);
  const auto entries = kind.most_rows > 0 ? planner.plan(upkeep) : std::vector<SegmentEntry>{};
  if (entries != list_segments(database, kind) ||
      entries.size() != catalog::count_segments(database, kind.name) ||
      catalog::has_needless_removals(database)) {
    Session writing = collection.write();
    catalog::replace_segments(writing.database(), kind.name, kind.key, entries);
    catalog::drop_needless_removals(writing.database());
    writing.commit();
  }
  delete_unlisted_files(collection);
  return planner.damaged > 0;
}

}  // namespace

bool SegmentsState::is_behind(catalog::Database& database, Level level) const {
  // More than an indexer leaves: during its run, searches should not build after every batch.
  constexpr std::size_t kMostRowsScanned = 32 * kMostLooseRows;
  return !all_sound || rows_after(database, level, covered()) > kMostRowsScanned;
}

SegmentsState read_state(Collection& collection, catalog::Database& database, KindFor kind_for) {
  SegmentsState state{.settings = catalog::read_settings(database).extract,
                      .last_file = last_file(database),
                      .last_removal = last_removal(database)};
  for (SegmentEntry& entry : list_segments(database, kind_for(database))) {
    state.all_sound = state.all_sound && is_untouched(collection, entry);
    if (state.all_sound) state.segments.push_back(std::move(entry));
  }
  return state;
}

fs::path segment_stem(const Collection& collection, const SegmentEntry& entry) {
  return segment_folder(collection) / entry.name;
}

std::vector<catalog::FileId> removed_from(catalog::Database& database, const SegmentEntry& entry,
                                          const Segment& segment) {
  std::vector<catalog::FileId> removed = catalog::removed_since(database, entry);
  std::erase_if(removed, [&](catalog::FileId file) { return segment.find(file) == nullptr; });
  std::ranges::sort(removed);
  return removed;
}

std::vector<std::string> update_all_segments(Collection& collection, Upkeep upkeep,
                                             const Monitor& monitor) {
  std::vector<std::string> rebuilt;
  for (const KindFor kind_for : kSegmentKinds) {
    if (update_segments(collection, kind_for, upkeep, monitor))
      rebuilt.push_back(kind_for(collection.read().database()).name);
  }
  return rebuilt;
}

void update_segments_or_warn(Collection& collection, KindFor kind_for, const Monitor& monitor) try {
  update_segments(collection, kind_for, Upkeep::routine, monitor);
} catch (const Error& error) {
  monitor.warn(fmt::format("searching without the index, which is slow: {}", error.what()));
}

}  // namespace quadrat
