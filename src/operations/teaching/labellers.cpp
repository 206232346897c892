#include "quadrat/semantic/labellers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <mutex>
#include <ranges>
#include <set>

#include "base/dates.h"
#include "base/files.h"
#include "base/text.h"
#include "methods/labelling/classes.h"
#include "methods/labelling/labeller_file.h"
#include "methods/sorting/sorter_file.h"
#include "operations/teaching/classes.h"
#include "operations/teaching/scenes.h"
#include "operations/teaching/store_labeller.h"
#include "storage/collection/outputs.h"
#include "storage/index/picture_vectors.h"

namespace quadrat::semantic {
namespace {

using catalog::Database;
using labelling::Labeller;

struct LastLoaded {
  std::mutex mutex;
  std::int64_t id = 0;
  Classes own_classes;  // as its file has them
  std::shared_ptr<const Labeller> labeller;
};

std::string reference_to(const StoredLabeller& entry) {
  return fmt::format("{}@{}", entry.name, entry.version);
}

std::vector<StoredLabeller> entries_in(Database& database) {
  std::vector<StoredLabeller> all;
  for (const catalog::LabellerEntry& each : catalog::read_labellers(database)) {
    all.push_back({each.id, each.name, each.version, each.created, each.is_current, each.kind});
  }
  return all;
}

// The current one is that of the preferred kind, if there is one.
StoredLabeller find_among(std::span<const StoredLabeller> all, const std::string& reference,
                          LabellerKind preferred) {
  if (all.empty()) throw Error("the collection has no labeller; make one with `quadrat train`");
  const bool has_preferred = std::ranges::count(all, preferred, &StoredLabeller::kind) > 0;
  for (const StoredLabeller& entry : all | std::views::reverse) {
    if (reference.empty() ? entry.is_current && (entry.kind == preferred || !has_preferred)
                          : reference == entry.name || reference == reference_to(entry)) {
      return entry;
    }
  }
  std::vector<std::string> known;
  std::ranges::transform(all, std::back_inserter(known), reference_to);
  throw UsageError("there is no labeller '{}'; there are: {}", reference, fmt::join(known, ", "));
}

bool has_distinct_codes(const Classes& classes) {
  std::set<std::int32_t> codes;
  return std::ranges::all_of(classes,
                             [&](const auto& each) { return codes.insert(each.code).second; });
}

// A labeller's classes as they are today. It keeps the codes that its masks or polygons gave, and
// all of its own if two classes have come to share one.
Classes present_classes(Database& database, catalog::LabellerId id, const Classes& own) {
  const std::vector<catalog::StoredClass> all = catalog::read_classes(database);
  const std::vector<catalog::ClassId> links = catalog::classes_of_labeller(database, id);
  Classes classes = own;
  for (std::size_t i = 0; i < std::min(links.size(), own.size()); ++i) {
    const auto linked = std::ranges::find(all, links[i], &TileClass::id);
    if (linked != all.end()) classes[i] = *linked;
    if (own[i].is_numbered) classes[i].code = own[i].code;
    classes[i].is_numbered = own[i].is_numbered;
  }
  if (!has_distinct_codes(classes)) {
    for (std::size_t i = 0; i < own.size(); ++i) classes[i].code = own[i].code;
  }
  labelling::name_apart(classes);
  return classes;
}

// A code that the user gave wins; a class of the same labeller that had it gets another.
void settle_codes(Database& database, const Classes& given, Classes& adopted,
                  std::vector<std::string>& notes) {
  std::set<std::int32_t> taken;
  const auto settle = [&](TileClass& each, std::int32_t code, bool is_numbered) {
    if (each.code != code) {
      notes.push_back(fmt::format("{} is now {} in maps; it was {}", each.name, code, each.code));
    }
    each.code = code;
    each.is_numbered = is_numbered;
    catalog::update_class(database, each);
    taken.insert(code);
  };
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].is_numbered) settle(adopted[i], given[i].code, true);
  }
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (given[i].is_numbered || taken.insert(adopted[i].code).second) continue;
    settle(adopted[i], catalog::unused_code(catalog::read_classes(database)), false);
  }
}

// Makes a labeller's `classes` the collection's, and then stores its file. Returns its reference.
std::string store(Collection& collection, const std::string& name, LabellerKind kind,
                  Classes& classes, const std::function<Bytes()>& encode,
                  const Provenance& provenance, const Monitor& monitor) {
  check_labeller_name(name);
  const Classes given = classes;
  std::vector<catalog::StoredClass> wanted;
  wanted.reserve(given.size());
  for (const TileClass& each : given) wanted.push_back({each});

  Session session = collection.write(&monitor);
  Database& database = session.database();
  classes = catalog::adopt_classes(database, wanted);
  std::vector<std::string> notes;
  settle_codes(database, given, classes, notes);
  std::vector<catalog::ClassId> links;
  for (std::size_t i = 0; i < given.size(); ++i) {
    if (provenance.sets_colours && given[i].colour != labelling::kNoColour) {
      classes[i].colour = catalog::offer_colour(database, classes[i].id, given[i].colour);
    }
    classes[i].is_numbered = given[i].is_numbered;
    links.push_back(classes[i].id);
  }
  const catalog::LabellerEntry entry{.name = name,
                                     .created = local_date(std::time(nullptr)),
                                     .last_mark = provenance.last_mark,
                                     .is_of_marks = provenance.is_of_marks,
                                     .kind = kind};
  const auto id = catalog::add_labeller(database, entry, encode(), links);
  if (provenance.becomes_current) catalog::make_current(database, id);
  std::string reference = reference_to(entries_in(database).back());
  session.commit();
  for (const std::string& note : notes) monitor.warn(note);
  return reference;
}

Bytes file_of(Database& database, const StoredLabeller& entry) {
  auto file = catalog::read_labeller_file(database, entry.id);
  if (!file) throw Error("the labeller {} has just been deleted", reference_to(entry));
  return std::move(*file);
}

}  // namespace

const Classes& StoredLabeller::classes() const {
  return sorter ? sorter->classes : labeller->classes;
}

std::vector<StoredLabeller> list_labellers(Collection& collection) {
  if (!collection.exists()) return {};
  return entries_in(collection.read().database());
}

StoredLabeller find_labeller(Collection& collection, const std::string& reference) {
  return find_among(list_labellers(collection), reference, LabellerKind::tiles);
}

std::optional<StoredLabeller> current_labeller(Collection& collection, LabellerKind kind) {
  for (const StoredLabeller& entry : list_labellers(collection)) {
    if (entry.is_current && entry.kind == kind) return entry;
  }
  return std::nullopt;
}

StoredLabeller load_sorter(Collection& collection, const std::string& reference) {
  StoredLabeller entry = find_among(list_labellers(collection), reference, LabellerKind::pictures);
  if (entry.kind != LabellerKind::pictures) {
    throw Error("{} labels tiles, not whole pictures", reference_to(entry));
  }
  const Session session = collection.read();
  sorting::Sorter sorter = sorting::decode(file_of(session.database(), entry), reference_to(entry));
  sorter.classes = present_classes(session.database(), entry.id, sorter.classes);
  entry.sorter = std::make_shared<sorting::Sorter>(std::move(sorter));
  return entry;
}

StoredLabeller load_labeller(Collection& collection, const std::string& reference) {
  StoredLabeller entry = find_labeller(collection, reference);
  if (entry.kind != LabellerKind::tiles) {
    throw Error(
        "{} sorts whole pictures, but this needs a labeller of tiles; `quadrat train` makes one "
        "from masks, polygons or marks",
        reference_to(entry));
  }
  const Session session = collection.read();
  auto& last = collection.cache<LastLoaded>();
  const std::scoped_lock lock(last.mutex);
  std::optional<Labeller> changed;
  if (last.id != entry.id) {
    changed = labelling::decode(file_of(session.database(), entry), reference_to(entry));
  }
  Classes own = changed ? changed->classes : last.own_classes;
  Classes classes = present_classes(session.database(), entry.id, own);
  if (!changed && classes != last.labeller->classes) changed = *last.labeller;
  if (changed) {
    changed->classes = std::move(classes);
    last.labeller = std::make_shared<Labeller>(std::move(*changed));
    last.own_classes = std::move(own);
    last.id = entry.id;
  }
  entry.labeller = last.labeller;
  return entry;
}

void check_labeller_name(const std::string& name) {
  if (name.empty() || !is_printable(name) || name.find('@') != std::string::npos) {
    throw UsageError("'{}' cannot name a labeller: use printable characters other than @",
                     as_printable(name));
  }
}

StoredLabeller store_labeller(Collection& collection, const std::string& name, Labeller labeller,
                              const Provenance& provenance, const Monitor& monitor) {
  const auto encode = [&] { return labelling::encode(labeller); };
  return load_labeller(collection, store(collection, name, LabellerKind::tiles, labeller.classes,
                                         encode, provenance, monitor));
}

StoredLabeller store_sorter(Collection& collection, const std::string& name, sorting::Sorter sorter,
                            const Provenance& provenance, const Monitor& monitor) {
  // A name stands for its latest version, so a sorter would hide the labeller.
  for (const StoredLabeller& entry : list_labellers(collection)) {
    if (entry.name == name && entry.kind == LabellerKind::tiles) {
      throw UsageError("'{}' names a labeller of tiles; give the sorter another name", name);
    }
  }
  const auto encode = [&] { return sorting::encode(sorter); };
  return load_sorter(collection, store(collection, name, LabellerKind::pictures, sorter.classes,
                                       encode, provenance, monitor));
}

StoredLabeller save_labeller(Collection& collection, const std::string& name,
                             const Labeller& labeller, const Monitor& monitor) {
  Labeller foreign = labeller;
  for (TileClass& each : foreign.classes) {
    each.id = 0;
    each.is_deleted = false;
  }
  catalog::follow_renames(collection.read().database(), foreign.classes);
  // For all we know, it learnt from this collection's marks.
  const Provenance provenance{.last_mark = catalog::last_mark(collection.read().database())};
  return store_labeller(collection, name, std::move(foreign), provenance, monitor);
}

StoredLabeller import_labeller(Collection& collection, const std::string& name,
                               const std::filesystem::path& file, const Monitor& monitor) {
  const Bytes bytes = read_file(file, labelling::kLargestLabellerFile);
  if (sorting::is_sorter(bytes)) {
    sorting::Sorter sorter = sorting::decode(bytes, file.string());
    require_vectors_for(sorter, RowFormat(collection.settings().extract, Level::frames));
    catalog::follow_renames(collection.read().database(), sorter.classes);
    return store_sorter(collection, name, std::move(sorter), {}, monitor);
  }
  const Labeller labeller = labelling::decode(bytes, file.string());
  tile_format(collection, labeller.tiles);  // throws if its extractors are not here
  return save_labeller(collection, name, labeller, monitor);
}

void export_labeller(Collection& collection, const std::string& reference,
                     const std::filesystem::path& file) {
  const Bytes bytes = find_labeller(collection, reference).kind == LabellerKind::tiles
                          ? labelling::encode(*load_labeller(collection, reference).labeller)
                          : sorting::encode(*load_sorter(collection, reference).sorter);
  write_output(collection, file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void use_labeller(Collection& collection, const std::string& reference) {
  const StoredLabeller entry = find_labeller(collection, reference);
  Session session = collection.write();
  catalog::make_current(session.database(), entry.id);
  session.commit();
}

void delete_labeller(Collection& collection, const std::string& reference) {
  const StoredLabeller entry = find_labeller(collection, reference);
  Session session = collection.write();
  catalog::remove_labeller(session.database(), entry.id);
  session.commit();
}

}  // namespace quadrat::semantic
