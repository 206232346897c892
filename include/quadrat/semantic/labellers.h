#pragma once

// The labellers that a collection keeps. One of each kind is current: it labels new files, and
// answers searches and filters.

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/collection/labeller_kind.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::labelling {
struct Labeller;
}
namespace quadrat::sorting {
struct Sorter;
}

namespace quadrat::semantic {

struct StoredLabeller {
  const labelling::Labeller* operator->() const { return labeller.get(); }

  // With the names, colours and codes that the collection gave them when it was loaded.
  const std::vector<labelling::TileClass>& classes() const;

  std::int64_t id = 0;  // never reused
  std::string name;
  int version = 0;  // from 1, for each name
  std::int64_t created = 0;
  bool is_current = false;
  LabellerKind kind = LabellerKind::tiles;

  // Only that of its kind, and in a list neither.
  std::shared_ptr<const labelling::Labeller> labeller;
  std::shared_ptr<const sorting::Sorter> sorter;
};

// Oldest first.
std::vector<StoredLabeller> list_labellers(Collection& collection);

// `reference` is "name@version", "name" for its latest version, or empty for the current labeller:
// of tiles, if there is one of each kind. The first gives only its entry of the list, and the
// others throw Error for one of the other kind.
StoredLabeller find_labeller(Collection& collection, const std::string& reference = {});
StoredLabeller load_labeller(Collection& collection, const std::string& reference = {});
StoredLabeller load_sorter(Collection& collection, const std::string& reference = {});

// Its entry of the list.
std::optional<StoredLabeller> current_labeller(Collection& collection, LabellerKind kind);

// Throws UsageError unless `name` can name a labeller.
void check_labeller_name(const std::string& name);

// Both store the next version of `name` and make it current. The collection gains the classes that
// it lacks; the others keep their colours.
StoredLabeller save_labeller(Collection& collection, const std::string& name,
                             const labelling::Labeller& labeller, const Monitor& monitor = {});
StoredLabeller import_labeller(Collection& collection, const std::string& name,
                               const std::filesystem::path& file, const Monitor& monitor = {});

void export_labeller(Collection& collection, const std::string& reference,
                     const std::filesystem::path& file);
void use_labeller(Collection& collection, const std::string& reference);

// If it was current, the one used before it becomes so.
void delete_labeller(Collection& collection, const std::string& reference);

}  // namespace quadrat::semantic
