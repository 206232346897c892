#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "base/files.h"
#include "methods/landmarks/inverted_file.h"
#include "storage/catalog/files.h"

namespace quadrat {

// The landmarks of the files in one range of ids, filed by word. Never modified.
//
// Saved, it is one file of 64-bit numbers: how many frames it has, each frame's file and number,
// and a landmarks::InvertedFile whose pictures are those frames.
class LandmarkSegment {
 public:
  struct FrameOfFile {
    catalog::FileId file;
    std::int64_t frame;
  };

  // Reads the landmarks of those of the files that have the analysis.
  LandmarkSegment(catalog::Database& database, const catalog::Analysis& analysis,
                  std::span<const catalog::File> files, const Monitor& monitor);

  // Maps what save() wrote.
  explicit LandmarkSegment(const std::filesystem::path& path);

  void save(const std::filesystem::path& path) const;

  std::span<const FrameOfFile> frames() const { return frames_; }

  // As landmarks::InvertedFile::suspects.
  std::vector<FrameOfFile> suspects(const landmarks::Survey& example) const;

 private:
  std::span<const FrameOfFile> frames_;
  std::span<const std::uint64_t> inverted_;

  // What the spans point into: these when read from the catalogue, and this when mapped.
  std::vector<FrameOfFile> own_frames_;
  std::vector<std::uint64_t> own_inverted_;
  std::unique_ptr<MappedFile> mapped_;
};

// A frame's stored landmarks; none if it has no such analysis.
landmarks::Survey stored_survey(catalog::Database& database, catalog::ContentId content, int frame);

}  // namespace quadrat
