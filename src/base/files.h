#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "quadrat/base/image.h"

namespace quadrat {

// Throws the SystemError that errno holds.
[[noreturn]] void throw_system_error(const std::filesystem::path& path);

// Absolute, with a leading "~" expanded and links resolved in every folder. A link to a file keeps
// its own name, as it does when its folder is indexed.
std::filesystem::path absolute_path(const std::filesystem::path& path);

// Whether `path` is `folder` or lies below it. Both must come from absolute_path.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int fd = -1) : fd_(fd) {}
  Descriptor(Descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor();

  int get() const { return fd_; }

 private:
  int fd_;
};

// Refuses anything but a regular file, so that a pipe cannot block the caller.
Descriptor open_for_reading(const std::filesystem::path& path);

// Refuses a file longer than `limit` bytes.
Bytes read_file(const std::filesystem::path& path, std::uint64_t limit);

// A whole file, mapped read-only. It stays valid if the file is replaced or deleted.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path);
  MappedFile(const Descriptor& file, const std::filesystem::path& path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::span<const std::byte> bytes_;
};

// A file that appears whole or not at all. It is written under a temporary name with the same
// extension, by write() or by a library that is given temporary_path(), and removed unless
// committed.
class AtomicFile {
 public:
  explicit AtomicFile(const std::filesystem::path& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  const std::filesystem::path& temporary_path() const { return temporary_; }
  void write(std::span<const std::byte> bytes);
  void commit();

  // What the name of every temporary file starts with.
  static constexpr std::string_view kPrefix = ".quadrat-";

 private:
  std::filesystem::path path_;
  std::filesystem::path temporary_;
  Descriptor file_;
};

}  // namespace quadrat
