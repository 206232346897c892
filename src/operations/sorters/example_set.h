#pragma once

// The pictures that a sorter learns from, out of folders and marks.

#include <map>
#include <span>

#include "methods/sorting/learning.h"
#include "operations/teaching/classes.h"
#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"

namespace quadrat::semantic {

// A picture counts once however many copies it has, since a copy of a held-out picture would
// flatter the test. Where copies differ in class, the one that was added last wins, with a warning.
class ExampleSet {
 public:
  ExampleSet(Collection& collection, const Monitor& monitor);

  void add_subfolders_of(const std::filesystem::path& folder);
  void add_marks();

  bool holds(std::span<const float> vector) const;

  struct Lesson {
    Classes classes;  // those that have examples
    sorting::Examples examples;
    std::string band_settings;
  };

  // Throws UsageError unless two classes have examples.
  Lesson lesson() const;

 private:
  struct Entry {
    Label label;
    Address item;
  };

  void add_files(const std::string& class_name, std::span<const std::filesystem::path> files);
  void add(std::span<const float> vector, const Entry& entry, const std::string& band_settings);

  Collection& collection_;
  const Monitor& monitor_;
  ExtractSettings settings_;
  Classes classes_;
  sorting::Matrix vectors_;
  std::vector<Entry> entries_;                 // one for each vector
  std::map<std::uint64_t, std::size_t> rows_;  // by the vector's checksum
  std::string band_settings_;
};

}  // namespace quadrat::semantic
