#pragma once

#include <set>
#include <string>

#include "app/server/uploads.h"

namespace quadrat::server {

// The items that a request may name: indexed files and uploads. It compares text alone, so it tells
// nothing about the file system.
class KnownItems {
 public:
  KnownItems(Collection& collection, const Uploads& uploads)
      : session_(collection.read()), uploads_(uploads) {}

  // Marks are taken from the catalogue, so their files need not be among its files.
  void add_marks_of(const std::string& search);
  void add_marks_of_classes() { knows_class_marks_ = true; }

  // The item under the name that the content `hash` has now, if an indexed file has it.
  std::string follow(const std::string& item, const std::string& hash) const;

  bool contains(const std::string& item) const;

  // The same name in a folder that does not exist, for an item that must not be read.
  std::string out_of_reach(const std::string& item) const;

 private:
  bool has_file(const std::string& path) const;

  Session session_;
  const Uploads& uploads_;
  std::set<std::string> search_marks_;
  bool knows_class_marks_ = false;
};

}  // namespace quadrat::server
