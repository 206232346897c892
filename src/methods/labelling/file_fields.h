#pragma once

// What the files of all kinds of labeller share: a header, fields, and a checksum.

#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "base/hash.h"
#include "methods/labelling/matrix.h"
#include "quadrat/base/error.h"
#include "quadrat/labelling/labels.h"
#include "quadrat/records/record.h"

namespace quadrat::labelling {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8);

template <class T, class U>
concept Is = std::same_as<std::remove_const_t<T>, U>;

// The fields of each type in the file's order, for both the writer and the reader.
void fields(auto& io, Is<Matrix> auto& v) { io(v.rows, v.columns, v.values); }
void fields(auto& io, Is<TileClass> auto& v) { io(v.name, v.colour); }
void fields(auto& io, Is<Block> auto& v) { io(v.name, v.size, v.weight); }
void fields(auto& io, Is<Extractor> auto& v) { io(v.id, v.blocks); }

class Writer {
 public:
  Writer(std::string_view magic, std::uint32_t format) : bytes_(magic.begin(), magic.end()) {
    write(format);
  }

  void operator()(const auto&... values) { (write(values), ...); }

  Bytes finish() && {
    write(checksum(std::as_bytes(std::span(bytes_))));
    return std::move(bytes_);
  }

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      bytes_.resize(bytes_.size() + sizeof value);
      std::memcpy(&bytes_[bytes_.size() - sizeof value], &value, sizeof value);
    } else if constexpr (std::ranges::range<T>) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else {
      fields(*this, value);
    }
  }

  Bytes bytes_;
};

class Reader {
 public:
  // Throws Error, naming `source`, if the file is of another kind, damaged or of a newer format.
  Reader(std::span<const std::uint8_t> file, std::string_view magic, std::uint32_t newest_format,
         std::string_view source);

  std::uint32_t format() const { return format_; }

  void operator()(auto&... values) { (read(values), ...); }

  void require(bool sound) const {
    if (!sound) throw Error("{}: the labeller is damaged", source_);
  }

  bool finished() const { return bytes_.empty(); }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      require(bytes_.size() >= sizeof value);
      std::memcpy(&value, bytes_.data(), sizeof value);
      bytes_ = bytes_.subspan(sizeof value);
      require(std::isfinite(static_cast<double>(value)));
    } else if constexpr (std::ranges::range<T>) {
      std::size_t size = 0;
      read(size);
      // One at a time, so that a false size runs out of bytes before it runs out of memory.
      while (value.size() < size) {
        value.push_back({});
        read(value.back());
      }
    } else {
      fields(*this, value);
    }
  }

  std::span<const std::uint8_t> bytes_;
  std::string_view source_;
  std::uint32_t format_ = 0;
};

bool has_magic(std::span<const std::uint8_t> file, std::string_view magic);

bool has_shape(const Matrix& matrix, std::size_t rows, std::size_t columns);

}  // namespace quadrat::labelling
