#pragma once

#include <filesystem>
#include <map>
#include <string_view>

#include "base/files.h"
#include "worker/embedding/tensor.h"

namespace quadrat::embedding {

// The floats of a safetensors file, which is the length of a JSON header, the header, then the
// tensors. Errors name the file.
class Safetensors {
 public:
  struct Stored {
    Element element;
    Shape shape;
    SharedBytes data;  // not aligned
  };

  // The file may lack the first `omitted` bytes after the header, and so the tensors in them.
  explicit Safetensors(const std::filesystem::path& path, std::uint64_t omitted = 0);

  bool contains(const std::string& name) const { return tensors_.contains(name); }

  // Both throw unless there is such a tensor, of that shape.
  const Stored& find(const std::string& name, const Shape& shape) const;
  std::vector<float> read(const std::string& name, const Shape& shape) const;

 private:
  [[noreturn]] void fail(std::string_view cause) const;

  std::filesystem::path path_;
  std::map<std::string, Stored> tensors_;
};

}  // namespace quadrat::embedding
