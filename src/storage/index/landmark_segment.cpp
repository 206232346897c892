#include "storage/index/landmark_segment.h"

#include <algorithm>

#include "storage/catalog/landmarks.h"

namespace quadrat {

LandmarkSegment::LandmarkSegment(catalog::Database& database, const catalog::Analysis& analysis,
                                 std::span<const catalog::File> files, const Monitor& monitor) {
  const auto serves = [&](const catalog::Analysis& own) {
    return own.serves(analysis.extractor, analysis.bands);
  };
  std::vector<catalog::ContentId> contents;
  for (const catalog::File& file : files) {
    if (file.companion_of) continue;
    if (std::ranges::none_of(catalog::read_analyses(database, file.content), serves)) continue;
    for (const int frame : catalog::frames_with_landmarks(database, file.content)) {
      own_frames_.push_back({file.id, frame});
      contents.push_back(file.content);
    }
  }
  own_inverted_ = landmarks::InvertedFile::build(contents.size(), [&](std::size_t i) {
    monitor.check();
    return stored_survey(database, contents[i], static_cast<int>(own_frames_[i].frame));
  });
  frames_ = own_frames_;
  inverted_ = own_inverted_;
}

LandmarkSegment::LandmarkSegment(const std::filesystem::path& path)
    : mapped_(std::make_unique<MappedFile>(path)) {
  const std::span numbers(reinterpret_cast<const std::uint64_t*>(mapped_->bytes().data()),
                          mapped_->bytes().size() / sizeof(std::uint64_t));
  if (numbers.empty() || numbers[0] >= numbers.size() / 2) throw Error(About(path), "is cut short");
  frames_ = {reinterpret_cast<const FrameOfFile*>(&numbers[1]), numbers[0]};
  inverted_ = numbers.subspan(1 + 2 * frames_.size());
}

void LandmarkSegment::save(const std::filesystem::path& path) const {
  const std::uint64_t count = frames_.size();
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(&count, 1)));
  file.write(std::as_bytes(frames_));
  file.write(std::as_bytes(inverted_));
  file.commit();
}

std::vector<LandmarkSegment::FrameOfFile> LandmarkSegment::suspects(
    const landmarks::Survey& example) const {
  std::vector<FrameOfFile> suspects;
  for (const std::uint32_t picture : landmarks::InvertedFile(inverted_).suspects(example)) {
    if (picture < frames_.size()) suspects.push_back(frames_[picture]);
  }
  return suspects;
}

landmarks::Survey stored_survey(catalog::Database& database, catalog::ContentId content,
                                int frame) {
  const Bytes packed = catalog::read_landmarks(database, content, frame);
  return packed.empty() ? landmarks::Survey{} : landmarks::unpack_survey(packed);
}

}  // namespace quadrat
