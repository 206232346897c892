#pragma once

// The collection's labellers, as files that only the modules `labelling` and `sorting` understand.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/collection/labeller_kind.h"
#include "storage/catalog/class_marks.h"

namespace quadrat::catalog {

using LabellerId = std::int64_t;  // never reused

struct LabellerEntry {
  LabellerId id = 0;
  std::string name;
  int version = 0;  // from 1, for each name
  std::int64_t created = 0;
  bool is_current = false;
  MarkId last_mark = 0;      // it has seen no later mark
  bool is_of_marks = false;  // whether it learnt from the marks up to that one, and nothing else
  LabellerKind kind = LabellerKind::tiles;
};

// Oldest first. Of each kind that there is, exactly one is current.
std::vector<LabellerEntry> read_labellers(Database& database);
std::optional<LabellerEntry> current_labeller(Database& database, LabellerKind kind);

// None if the labeller has been deleted.
std::optional<Bytes> read_labeller_file(Database& database, LabellerId id);

// Stores the next version of the entry's name; its id, version and is_current are not used.
// `classes` has the class of each label.
LabellerId add_labeller(Database& database, const LabellerEntry& entry, const Bytes& file,
                        std::span<const ClassId> classes);
void link_classes(Database& database, LabellerId id, std::span<const ClassId> classes);
std::vector<ClassId> classes_of_labeller(Database& database, LabellerId id);

std::optional<LabellerId> find_labeller_file(Database& database, const Bytes& file);
void make_current(Database& database, LabellerId id);

// If it was current, the one used before it becomes so.
void remove_labeller(Database& database, LabellerId id);

}  // namespace quadrat::catalog
