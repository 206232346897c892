#include "quadrat/semantic/labellers.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <ctime>
#include <mutex>
#include <ranges>

#include "base/dates.h"
#include "base/files.h"
#include "base/text.h"
#include "methods/labelling/labeller_file.h"
#include "operations/teaching/scenes.h"
#include "storage/catalog/database.h"
#include "storage/collection/outputs.h"

namespace quadrat::semantic {
namespace {

constexpr const char* kMakeCurrent =
    "UPDATE labellers SET used = (SELECT max(used) + 1 FROM labellers) WHERE id = ?";

struct LastLoaded {
  std::mutex mutex;
  std::int64_t id = 0;
  std::shared_ptr<const labelling::Labeller> labeller;
};

std::string reference_to(const StoredLabeller& entry) {
  return fmt::format("{}@{}", entry.name, entry.version);
}

StoredLabeller find_labeller(Collection& collection, const std::string& reference) {
  const std::vector<StoredLabeller> all = list_labellers(collection);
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

Bytes read_bytes(Collection& collection, const StoredLabeller& entry) {
  const Session session = collection.read();
  catalog::Rows rows =
      session.database().query("SELECT file FROM labeller_files WHERE id = ?", {entry.id});
  if (!rows.next()) throw Error("the labeller {} has just been deleted", reference_to(entry));
  return rows.array<std::uint8_t>(0);
}

}  // namespace

std::vector<StoredLabeller> list_labellers(Collection& collection) {
  if (!collection.exists()) return {};
  const Session session = collection.read();
  catalog::Rows rows = session.database().query(
      "SELECT id, name, version, created, used = (SELECT max(used) FROM labellers) "
      "FROM labellers ORDER BY id");
  std::vector<StoredLabeller> all;
  while (rows.next()) {
    all.push_back({rows.integer(0), rows.text(1), static_cast<int>(rows.integer(2)),
                   rows.integer(3), rows.integer(4) != 0});
  }
  return all;
}

StoredLabeller load_labeller(Collection& collection, const std::string& reference) {
  StoredLabeller entry = find_labeller(collection, reference);
  auto& last = collection.cache<LastLoaded>();
  const std::scoped_lock lock(last.mutex);
  if (last.id != entry.id) {
    last.labeller = std::make_shared<labelling::Labeller>(
        labelling::decode(read_bytes(collection, entry), reference_to(entry)));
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

StoredLabeller save_labeller(Collection& collection, const std::string& name,
                             const labelling::Labeller& labeller) {
  check_labeller_name(name);
  const Bytes file = labelling::encode(labeller);
  Session session = collection.write();
  catalog::Database& database = session.database();
  const auto version =
      1 + database.integer("SELECT max(version) FROM labellers WHERE name = ?", {name});
  const auto id = database.integer(
      "INSERT INTO labellers (name, version, created, used) VALUES (?, ?, ?, 0) RETURNING id",
      {name, version, local_date(std::time(nullptr))});
  database.execute("INSERT INTO labeller_files VALUES (?, ?)", {id, catalog::Blob(file)});
  database.execute(kMakeCurrent, {id});
  session.commit();
  return load_labeller(collection,
                       reference_to({.name = name, .version = static_cast<int>(version)}));
}

StoredLabeller import_labeller(Collection& collection, const std::string& name,
                               const std::filesystem::path& file) {
  const labelling::Labeller labeller =
      labelling::decode(read_file(file, labelling::kLargestLabellerFile), file.string());
  const SceneReader usable(collection, labeller.tiles);  // throws if its extractors are not here
  return save_labeller(collection, name, labeller);
}

void export_labeller(Collection& collection, const std::string& reference,
                     const std::filesystem::path& file) {
  const Bytes bytes = read_bytes(collection, find_labeller(collection, reference));
  write_output(collection, file, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

void use_labeller(Collection& collection, const std::string& reference) {
  const StoredLabeller entry = find_labeller(collection, reference);
  Session session = collection.write();
  session.database().execute(kMakeCurrent, {entry.id});
  session.commit();
}

void delete_labeller(Collection& collection, const std::string& reference) {
  const StoredLabeller entry = find_labeller(collection, reference);
  Session session = collection.write();
  session.database().execute("DELETE FROM labellers WHERE id = ?", {entry.id});
  session.commit();
}

}  // namespace quadrat::semantic
