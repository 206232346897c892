#include "base/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <random>
#include <system_error>

#include "quadrat/base/error.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

struct stat status_of(const Descriptor& file, const fs::path& path) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) throw_system_error(path);
  return status;
}

void sync(const fs::path& path, const fs::path& reported) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // EINVAL: the file system cannot sync a folder.
  if (file.get() < 0 || (fsync(file.get()) != 0 && errno != EINVAL)) throw_system_error(reported);
}

}  // namespace

void throw_system_error(const fs::path& path) {
  const std::error_code code(errno, std::generic_category());
  throw SystemError(About(path), code);
}

fs::path absolute_path(const fs::path& path) {
  if (path.empty()) throw UsageError("a path is empty");
  const char* home = std::getenv("HOME");
  const fs::path absolute = home != nullptr && *path.begin() == "~"
                                ? fs::path(home + path.string().substr(1))
                                : fs::absolute(path);
  std::error_code error;
  fs::path resolved =
      fs::is_directory(absolute, error)
          ? fs::canonical(absolute, error)
          : fs::weakly_canonical(absolute.parent_path(), error) / absolute.filename();
  if (error) resolved = absolute.lexically_normal();
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const std::string& inner = path.native();
  const std::string& outer = folder.native();
  return inner.starts_with(outer) &&
         (inner.size() == outer.size() || outer.ends_with('/') || inner[outer.size()] == '/');
}

Descriptor::~Descriptor() {
  if (fd_ >= 0) close(fd_);
}

Descriptor open_for_reading(const fs::path& path) {
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  if (file.get() < 0) throw_system_error(path);
  const auto mode = status_of(file, path).st_mode;
  if (!S_ISREG(mode)) {
    throw Error(About(path), "{}", S_ISDIR(mode) ? "is a folder" : "is not a regular file");
  }
  return file;
}

Bytes read_file(const fs::path& path, std::uint64_t limit) {
  const Descriptor file = open_for_reading(path);
  const auto size = static_cast<std::uint64_t>(status_of(file, path).st_size);
  if (size > limit) {
    throw Error(About(path), "is larger than the limit of {} MiB", limit >> 20);
  }
  Bytes bytes(size);
  for (std::size_t done = 0; done < size;) {
    const auto count = read(file.get(), bytes.data() + done, size - done);
    if (count == 0) throw Error(About(path), "became shorter while it was read");
    if (count < 0 && errno != EINTR) throw_system_error(path);
    done += std::max<ssize_t>(count, 0);
  }
  return bytes;
}

MappedFile::MappedFile(const fs::path& path) : MappedFile(open_for_reading(path), path) {}

MappedFile::MappedFile(const Descriptor& file, const fs::path& path) {
  const auto size = static_cast<std::size_t>(status_of(file, path).st_size);
  if (size == 0) return;  // mmap refuses a length of zero
  const void* data = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (data == MAP_FAILED) throw_system_error(path);
  bytes_ = {static_cast<const std::byte*>(data), size};
}

MappedFile::~MappedFile() {
  if (!bytes_.empty()) munmap(const_cast<std::byte*>(bytes_.data()), bytes_.size());
}

AtomicFile::AtomicFile(const fs::path& path) : path_(fs::absolute(path)) {
  std::random_device random;
  temporary_ = path_.parent_path() / fmt::format("{}{:08x}{:08x}{}", kPrefix, random(), random(),
                                                 path_.extension().string());
  file_ = Descriptor(open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (file_.get() < 0) throw_system_error(path_);
}

AtomicFile::~AtomicFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto count = ::write(file_.get(), bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) throw_system_error(path_);
    bytes = bytes.subspan(std::max<ssize_t>(count, 0));
  }
}

void AtomicFile::commit() {
  sync(temporary_, path_);  // by name: a library may have replaced the file that we opened
  if (rename(temporary_.c_str(), path_.c_str()) != 0) throw_system_error(path_);
  temporary_.clear();
  sync(path_.parent_path(), path_);
}

}  // namespace quadrat
