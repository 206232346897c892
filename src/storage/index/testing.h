#pragma once

// Collections of made-up vectors, for the tests of what reads them. No file or worker is needed.

#include <random>

#include "base/testing.h"
#include "quadrat/collection/collection.h"
#include "records/model.h"
#include "storage/catalog/files.h"
#include "storage/catalog/settings.h"
#include "storage/index/row_format.h"

namespace quadrat {

inline const RowFormat& planted_format() {
  static const RowFormat format(
      {.model = to_string(Model{.name = "made-up", .digest = "0", .dim = 24})}, Level::frames);
  return format;
}

inline constexpr ExtractorSet kPlantedModel = 2;

// A picture, or a video with a shot of one second for each row.
struct PlantedFile {
  std::string path;
  std::vector<std::vector<float>> rows;
  ExtractorSet missing = 0;
  std::int64_t date = 0;
};

// Each file shows one of a few subjects, which both its look and its model's vector hint at.
inline std::vector<PlantedFile> random_files(int count, unsigned seed) {
  std::mt19937 random(seed);
  const auto near = [&](std::vector<float> row, float spread) {
    for (float& value : row) value += std::normal_distribution<float>(0, spread)(random);
    return row;
  };
  std::vector<std::vector<float>> subjects(12, std::vector<float>(planted_format().dim()));
  for (std::vector<float>& subject : subjects) subject = near(subject, 0.1);
  std::vector<PlantedFile> files;
  files.reserve(count);
  for (int i = 0; i < count; ++i) {
    files.push_back({.path = fmt::format("/planted/{}/{:04}", i % 2 == 0 ? "even" : "odd", i),
                     .rows = {near(subjects[random() % subjects.size()], 0.1)},
                     .date = i});
  }
  return files;
}

inline void plant(Collection& collection, std::span<const PlantedFile> files,
                  catalog::Shard shard = {}) {
  Session session = collection.write();
  catalog::Database& database = session.database();
  catalog::write_settings(database, {.extract = planted_format().settings(), .shard = shard});
  for (const PlantedFile& file : files) {
    const auto count = static_cast<int>(file.rows.size());
    MediaInfo info{.kind = count > 1 ? Kind::video : Kind::picture, .size = {64, 48}};
    std::vector<Frame> frames;
    for (double time = 0; std::ssize(frames) < count; ++time) {
      frames.push_back({time, time, time + 1, {static_cast<std::uint8_t>(time)}});
      if (count > 1) info.shots.push_back({time, info.duration = time + 1, {time}});
    }
    const catalog::ContentId content = catalog::write_content(database, "#" + file.path, info);
    catalog::write_frames(database, content, frames);
    for (const auto& [id, values] : planted_format().split(file.rows[0], file.missing)) {
      catalog::replace_analysis(database, content, {.name = id, .extractor = id});
    }
    for (int frame = 0; frame < count; ++frame) {
      catalog::write_vectors(database, content, frame,
                             planted_format().split(file.rows[frame], file.missing));
    }
    catalog::write_file(database, {.path = file.path, .date = file.date, .content = content});
  }
  session.commit();
}

}  // namespace quadrat
