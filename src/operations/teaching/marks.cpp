#include "quadrat/semantic/marks.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "methods/labelling/classes.h"
#include "operations/teaching/former_regions.h"
#include "operations/teaching/mark_tiles.h"
#include "operations/teaching/picture_marks.h"
#include "operations/teaching/replacing.h"
#include "storage/catalog/files.h"
#include "storage/sources/identity.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;
using catalog::ClassMark;
using catalog::Database;

// The changes of one call, inside its transaction.
class Brush {
 public:
  explicit Brush(Database& database) : database_(database) {
    for (const TileClass& each : catalog::read_classes(database)) names_[each.id] = each.name;
  }

  TileMark shown(const ClassMark& mark) const {
    return {mark.address, mark.class_id, names_.at(mark.class_id)};
  }

  void paint(const ClassMark& mark, std::span<const catalog::MarkTiles> tiles) {
    for (const ClassMark& old : catalog::class_marks_at(database_, mark.hash, mark.address)) {
      if (is_replaced(old, mark)) {
        remove(old);
      } else if (old.hash == mark.hash && old.class_id != mark.class_id) {
        disputed.emplace_back(shown(mark), shown(old));
      }
    }
    for (const ClassMark& old : catalog::former_marks_within(database_, mark.hash, mark.address)) {
      if (old.address.path == mark.address.path) remove(old);
    }
    catalog::add_class_mark(database_, mark, tiles);
    stroke.made.push_back(shown(mark));
  }

  // False if the item has no mark.
  bool erase(const Address& item) {
    const auto file = catalog::find_file(database_, item.path.string());
    if (file) return erase_on(catalog::read_content(database_, file->content).hash, item);
    if (erase_on("", item)) return true;
    // It may have been marked under another name.
    if (hashes_.try_emplace(item.path).second) {
      failure_of([&] { hashes_[item.path] = identity_hash(item.path, {}); });
    }
    return erase_on(hashes_[item.path], item);
  }

  Stroke stroke;
  std::vector<std::pair<TileMark, TileMark>> disputed;  // a new mark, and that on an identical file

 private:
  // Removes the item's marks as a new one would. False if there is none.
  bool erase_on(const std::string& hash, const Address& item) {
    const std::size_t before = stroke.removed.size();
    const ClassMark eraser{.hash = catalog::own_hash(hash), .address = item};
    for (const ClassMark& mark : catalog::class_marks_at(database_, hash, item)) {
      // Of a file that is not indexed, a mark may be read back at the path of a copy.
      const bool was_made_here = hash.empty() && mark.marked_path == item.path;
      if (was_made_here || is_replaced(mark, eraser)) remove(mark);
    }
    return stroke.removed.size() > before;
  }

  void remove(const ClassMark& mark) {
    catalog::remove_class_mark(database_, mark.id);
    stroke.removed.push_back(shown(mark));
  }

  Database& database_;
  std::map<ClassId, std::string> names_;
  std::map<fs::path, std::string> hashes_;  // of files that are not indexed
};

std::vector<Address> without_repeats(std::span<const Address> items) {
  std::set<Address> seen;
  std::vector<Address> distinct;
  std::ranges::copy_if(items, std::back_inserter(distinct),
                       [&](const Address& item) { return seen.insert(item).second; });
  return distinct;
}

// The items are read first, so that the catalogue is held only while they are written.
Stroke mark_as(Collection& collection, std::span<const Address> items, const Monitor& monitor,
               const std::function<ClassId(Database&)>& choose_class) {
  const MarkReader reader(collection, tile_kind_for(collection, {}));
  std::vector<std::pair<ClassMark, std::vector<catalog::MarkTiles>>> marks;
  FileOutline file;
  for (const Address& item : without_repeats(items)) {
    monitor.progress("Marking", marks.size(), items.size());
    if (marks.empty() || file.path != item.path) {
      file = identified(collection, item.path, monitor);
      turn_former_regions(collection, file, monitor);
    }
    marks.emplace_back(ClassMark{.hash = catalog::own_hash(file.hash), .address = item},
                       reader.describe(file, item, monitor));
    if (item.region) continue;
    failure_of([&] {  // as when the model is away; training tries again, and says so
      std::ranges::move(describe_whole(collection, file, item, monitor),
                        std::back_inserter(marks.back().second));
    });
  }
  Session session = collection.write(&monitor);
  const ClassId id = choose_class(session.database());
  Brush brush(session.database());
  for (auto made = catalog::next_mark_time(session.database()); auto& [mark, tiles] : marks) {
    mark.class_id = id;
    mark.made = made++;
    brush.paint(mark, tiles);
  }
  session.commit();
  if (!brush.disputed.empty()) {
    const auto& [own, other] = brush.disputed.front();
    monitor.warn(fmt::format(
        "an identical file has another class on {} of these: {} is {}, but {} is {}. Both marks "
        "are kept, and training follows the later",
        brush.disputed.size(), to_string(own.address), own.name, to_string(other.address),
        other.name));
  }
  return std::move(brush.stroke);
}

}  // namespace

Teaching read_teaching(Collection& collection) {
  if (!collection.exists()) return {};
  const Session session = collection.read();
  Teaching teaching;
  for (const catalog::StoredClass& each : catalog::read_classes(session.database())) {
    if (!each.is_deleted) teaching.classes.push_back({each, each.marks});
  }
  const Brush brush(session.database());
  for (const ClassMark& mark : catalog::read_class_marks(session.database())) {
    teaching.marks.push_back(brush.shown(mark));
  }
  return teaching;
}

Stroke mark(Collection& collection, std::span<const Address> items, const std::string& name,
            const Monitor& monitor) {
  const std::string checked = labelling::class_name(name);
  return mark_as(collection, items, monitor,
                 [&](Database& database) { return catalog::adopt_class(database, checked).id; });
}

Stroke mark(Collection& collection, std::span<const Address> items, ClassId id,
            const Monitor& monitor) {
  return mark_as(collection, items, monitor, [&](Database& database) {
    for (const TileClass& each : catalog::read_classes(database)) {
      if (each.id != id) continue;
      if (each.is_deleted) throw UsageError("the class '{}' has been deleted", each.name);
      return id;
    }
    throw UsageError("there is no class with the id {}", id);
  });
}

Stroke unmark(Collection& collection, std::span<const Address> items, IfUnmarked if_unmarked) {
  Session session = collection.write();
  Brush brush(session.database());
  for (const Address& item : without_repeats(items)) {
    if (brush.erase(item) || if_unmarked == IfUnmarked::pass_over) continue;
    throw UsageError(About(to_string(item)), "is not marked");
  }
  session.commit();
  return std::move(brush.stroke);
}

void renew_marks(Collection& collection, const Monitor& monitor) {
  turn_former_regions(collection, monitor);
  const std::vector<ClassEntry> classes = list_classes(collection);
  if (std::ranges::none_of(classes, &ClassEntry::marks)) return;
  MarkReader(collection, tile_kind_for(collection, {})).renew(monitor);
  renew_picture_marks(collection, monitor);
}

std::vector<std::uint32_t> cells_of(const Address& mark, const TileGrid& grid) {
  return labelling::cells_under(mark.region, grid);
}

}  // namespace quadrat::semantic
