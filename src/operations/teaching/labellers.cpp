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
#include "methods/labelling/labeller_file.h"
#include "operations/teaching/classes.h"
#include "operations/teaching/scenes.h"
#include "operations/teaching/store_labeller.h"
#include "storage/collection/outputs.h"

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
    all.push_back({each.id, each.name, each.version, each.created, each.is_current});
  }
  return all;
}

StoredLabeller find_among(std::span<const StoredLabeller> all, const std::string& reference) {
  if (all.empty()) throw Error("the collection has no labeller; make one with `quadrat train`");
  for (const StoredLabeller& entry : all | std::views::reverse) {
    if (reference.empty() ? entry.is_current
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
  // Another class may have taken a deleted one's name, and a merge may have made two into one.
  std::set<std::string> names;
  for (const bool deleted : {false, true}) {
    for (TileClass& each : classes) {
      if (each.is_deleted != deleted) continue;
      while (!names.insert(fold_case(each.name)).second) each.name += " (former)";
    }
  }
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

}  // namespace

const Classes& StoredLabeller::classes() const { return labeller->classes; }

std::vector<StoredLabeller> list_labellers(Collection& collection) {
  if (!collection.exists()) return {};
  return entries_in(collection.read().database());
}

StoredLabeller find_labeller(Collection& collection, const std::string& reference) {
  return find_among(list_labellers(collection), reference);
}

StoredLabeller load_labeller(Collection& collection, const std::string& reference) {
  StoredLabeller entry = find_labeller(collection, reference);
  const Session session = collection.read();
  auto& last = collection.cache<LastLoaded>();
  const std::scoped_lock lock(last.mutex);
  std::optional<Labeller> changed;
  if (last.id != entry.id) {
    const auto file = catalog::read_labeller_file(session.database(), entry.id);
    if (!file) throw Error("the labeller {} has just been deleted", reference_to(entry));
    changed = labelling::decode(*file, reference_to(entry));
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
  check_labeller_name(name);
  const Classes given = labeller.classes;
  std::vector<catalog::StoredClass> wanted;
  wanted.reserve(given.size());
  for (const TileClass& each : given) wanted.push_back({each});

  Session session = collection.write(&monitor);
  Database& database = session.database();
  Classes& classes = labeller.classes = catalog::adopt_classes(database, wanted);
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
                                     .is_of_marks = provenance.is_of_marks};
  const auto id = catalog::add_labeller(database, entry, labelling::encode(labeller), links);
  if (provenance.becomes_current) catalog::make_current(database, id);
  const std::string reference = reference_to(entries_in(database).back());
  session.commit();
  for (const std::string& note : notes) monitor.warn(note);
  return load_labeller(collection, reference);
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
  const Labeller labeller =
      labelling::decode(read_file(file, labelling::kLargestLabellerFile), file.string());
  tile_format(collection, labeller.tiles);  // throws if its extractors are not here
  return save_labeller(collection, name, labeller, monitor);
}

void export_labeller(Collection& collection, const std::string& reference,
                     const std::filesystem::path& file) {
  const Bytes bytes = labelling::encode(*load_labeller(collection, reference).labeller);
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
