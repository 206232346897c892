#include "worker/embedding/prepared.h"

#include <sys/stat.h>

#include <cstring>

#include "base/files.h"
#include "base/hash.h"
#include "quadrat/base/error.h"
#include "records/model.h"
#include "worker/embedding/folder.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

// A prepared file ends in the checksum of the rest.
std::optional<SharedBytes> map_if_whole(const fs::path& path) try {
  const auto file = std::make_shared<const MappedFile>(path);
  std::uint64_t sum = 0;
  if (file->bytes().size() < sizeof sum) return std::nullopt;
  const auto body = file->bytes().first(file->bytes().size() - sizeof sum);
  std::memcpy(&sum, file->bytes().last(sizeof sum).data(), sizeof sum);
  return sum == checksum(body) ? std::optional(SharedBytes{body, file}) : std::nullopt;
} catch (const Error&) {
  return std::nullopt;
}

std::optional<SharedBytes> save_and_map(const fs::path& path, std::span<const std::byte> body) try {
  std::error_code ignored;
  fs::create_directories(path.parent_path(), ignored);
  const std::uint64_t sum = checksum(body);
  AtomicFile file(path);
  file.write(body);
  file.write(std::as_bytes(std::span(&sum, 1)));
  file.commit();
  return map_if_whole(path);
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace

SharedBytes prepared(const fs::path& name, const std::function<Bytes()>& make) {
  const fs::path path = download_folder(".prepared") / name;
  if (const auto kept = map_if_whole(path)) return *kept;
  const auto made = std::make_shared<const Bytes>(make());
  const auto bytes = std::as_bytes(std::span(*made));
  return save_and_map(path, bytes).value_or(SharedBytes{bytes, made});
}

std::string remembered_hash(const fs::path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) throw_system_error(path);
  // A copy may keep the time of writing, but no program can set the time of change.
  const std::string state =
      fmt::format("{} {} {} {} {}", path.string(), status.st_ino, status.st_size, status.st_ctime,
                  static_cast<std::int64_t>(fs::last_write_time(path).time_since_epoch().count()));
  const std::string name = fmt::format("hashes/{:016x}", checksum(std::as_bytes(std::span(state))));
  const SharedBytes hash = prepared(name, [&] {
    const std::string digits = content_hash(path);
    return Bytes(digits.begin(), digits.end());
  });
  return {reinterpret_cast<const char*>(hash.bytes.data()), hash.bytes.size()};
}

std::optional<Split> split_of(const fs::path& network) {
  if (network.filename() != kPictureTower) return std::nullopt;
  auto split = find_split(&Split::picture_hash, remembered_hash(network));
  if (!split) throw Error(About(network), "is damaged");
  return split;
}

std::string network_hash(const fs::path& network) {
  if (const auto split = split_of(network)) return split->whole_hash;
  std::string hash = remembered_hash(network);
  for (const char* ending : kEndingsOfWeights) {
    const fs::path weights = network.string() + ending;
    if (fs::exists(weights)) hash += remembered_hash(weights);
  }
  return hash;
}

}  // namespace quadrat::embedding
