#include "operations/pipeline/companions.h"

#include <cstdlib>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "storage/catalog/files.h"
#include "storage/sources/file_types.h"

namespace quadrat {
namespace {

constexpr double kLongestLivePhoto = 4.5;  // seconds; a longer video beside its poster stays a hit
constexpr double kClockTolerance = 2;      // seconds

std::string without_extension(const std::string& path) {
  return std::filesystem::path(path).replace_extension();
}

bool is_camera_still(const std::string& path) {
  const std::string extension = fold_case(std::filesystem::path(path).extension().native());
  return extension == ".jpg" || extension == ".jpeg" || extension == ".heic" || extension == ".hif";
}

bool taken_within(double seconds, const MediaInfo& a, const MediaInfo& b) {
  return a.taken && b.taken && static_cast<double>(std::abs(*a.taken - *b.taken)) <= seconds;
}

// A name is not enough: two cameras may both have written an IMG_0001.
bool accompanies(const MediaInfo& file, const MediaInfo& still) {
  if (file.kind == Kind::picture) {
    return file.taken == still.taken || taken_within(kClockTolerance, file, still);
  }
  if (!file.live_photo_id.empty() && !still.live_photo_id.empty()) {
    return file.live_photo_id == still.live_photo_id;
  }
  return file.duration <= kLongestLivePhoto && taken_within(kLongestLivePhoto, file, still);
}

void pair_among(catalog::Database& database, std::vector<catalog::File> files) {
  std::unordered_map<std::string, const catalog::File*> stills;
  for (const catalog::File& file : files) {
    if (is_camera_still(file.path)) stills.emplace(without_extension(file.path), &file);
  }
  const auto info_of = [&](const catalog::File& file) {
    return catalog::read_content(database, file.content).info;
  };
  for (catalog::File& file : files) {
    const FileType type = type_by_name(file.path);
    if (type != FileType::raw_picture && type != FileType::video) continue;
    const auto still = stills.find(without_extension(file.path));
    const auto companion_of =
        still != stills.end() && accompanies(info_of(file), info_of(*still->second))
            ? std::optional(still->second->path)
            : std::nullopt;
    if (std::exchange(file.companion_of, companion_of) != companion_of) {
      catalog::write_file(database, file);
    }
  }
}

}  // namespace

void pair_companions(catalog::Database& database) {
  pair_among(database, catalog::files_under(database, "/"));
}

void pair_companions_of(catalog::Database& database, std::span<const catalog::File> files) {
  std::set<std::string> stems;
  for (const catalog::File& file : files) stems.insert(without_extension(file.path));
  for (const std::string& stem : stems) {
    pair_among(database, catalog::files_with_stem(database, stem));
  }
}

}  // namespace quadrat
