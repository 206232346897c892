#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "base/files.h"
#include "methods/knn/space.h"

namespace quadrat::knn {

// A saved index, both mapped and open.
struct OpenFile {
  explicit OpenFile(const std::filesystem::path& path)
      : path(path), descriptor(open_for_reading(path)), mapping(descriptor, path) {}

  // Copies a part of the mapping without touching its pages.
  void read(std::span<const std::byte> part, void* to) const;

  [[noreturn]] void throw_damaged(std::string_view cause) const;

  std::filesystem::path path;
  Descriptor descriptor;
  MappedFile mapping;
};

// The full vectors: first those of a file or of the caller, then those that the store owns.
class VectorStore {
 public:
  VectorStore(std::size_t dim, std::vector<float> owned) : dim_(dim), owned_(std::move(owned)) {}

  // `borrowed` lies in `file`, or outlives the store.
  VectorStore(std::size_t dim, std::span<const float> borrowed,
              std::shared_ptr<const OpenFile> file = nullptr)
      : dim_(dim), borrowed_(borrowed), file_(std::move(file)) {}

  std::size_t dim() const { return dim_; }
  std::size_t size() const { return (borrowed_.size() + owned_.size()) / dim_; }
  std::span<const float> borrowed() const { return borrowed_; }
  std::span<const float> owned() const { return owned_; }
  const OpenFile* file() const { return file_.get(); }

  std::span<const float> operator[](std::size_t id) const {
    const std::size_t at = id * dim_;
    return {at < borrowed_.size() ? &borrowed_[at] : &owned_[at - borrowed_.size()], dim_};
  }

  // For scattered rows. One that is in a file is read into `buffer`: a page fault would cost
  // more, and would keep the rows around it in this process's memory.
  std::span<const float> fetch(std::size_t id, std::vector<float>& buffer) const {
    return fetch({id, 1}, buffer);
  }
  // At least the first of `ids`, and as many more as lie with it.
  std::span<const float> fetch(Run ids, std::vector<float>& buffer) const;
  void prefetch(std::size_t id) const;

  void append(std::span<const float> vectors);
  void truncate(std::size_t size) { owned_.resize(size * dim_ - borrowed_.size()); }

 private:
  bool in_file(std::size_t id) const { return file_ && id * dim_ < borrowed_.size(); }

  std::size_t dim_;
  std::span<const float> borrowed_;
  std::shared_ptr<const OpenFile> file_;
  std::vector<float> owned_;
};

}  // namespace quadrat::knn
