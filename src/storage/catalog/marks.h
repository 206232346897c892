#pragma once

// What a person said about an item. Marks belong to content, so they outlive a move and a vanished
// file; only `forget` drops them.

#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

enum class MarkOwner { search, tile_class };

struct Mark {
  std::string name;  // of the saved search or the class
  std::string hash;
  Address address;  // read back with the path where the content is now, else where it last was
  double relevance = 1;
  Vectors vectors;  // for when the file is gone
};

// In the order in which they were written.
std::vector<Mark> read_marks(Database& database, MarkOwner owner);
std::vector<Mark> read_marks(Database& database, MarkOwner owner, const std::string& name);

// As read_marks, but needs no other table and no index to be sound.
std::vector<Mark> rescue_marks(Database& database, MarkOwner owner, const std::string& name);

void add_mark(Database& database, MarkOwner owner, const Mark& mark);

// Removes the marks of one search or class.
void remove_marks(Database& database, MarkOwner owner, const std::string& name);

// Removes the marks, under any name, on the content, time and region of `place`.
void remove_marks_at(Database& database, MarkOwner owner, const Mark& place);

// For a file that has moved, or whose bytes have changed while its pixels have not.
void move_marks(Database& database, const std::string& old_hash, const std::string& old_path,
                const std::string& new_hash, const std::string& new_path);

}  // namespace quadrat::catalog
