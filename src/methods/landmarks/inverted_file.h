#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "methods/landmarks/survey.h"

namespace quadrat::landmarks {

// The landmarks of many pictures in order of word, so that an example meets only those that look
// like its own: Sivic and Zisserman, "Video Google", ICCV 2003, with the signatures of Jégou et
// al., "Hamming Embedding and Weak Geometric Consistency", ECCV 2008. No vocabulary is learnt, so
// whether a picture is a suspect depends on it and the example alone.
//
// This is a view of bytes: the number of bits by which entries are filed, in 64 bits; the entry at
// which each value of those bits starts, and the number of entries, likewise; and the entries.
class InvertedFile {
 public:
  static constexpr std::size_t kMostPictures = std::size_t{1} << TaggedFrame::kTagBits;

  // Gives the survey of each picture. It is called twice for each, in order.
  using Surveys = std::function<Survey(std::size_t picture)>;
  static std::vector<std::uint64_t> build(std::size_t pictures, const Surveys& surveys);

  // `data` must outlive this. Throws Error if its length is not what it says.
  explicit InvertedFile(std::span<const std::uint64_t> data);

  // The pictures in which a few landmarks look like the example's and lie as those do; ascending.
  std::vector<std::uint32_t> suspects(const Survey& example) const;

 private:
  struct Entry {
    std::uint64_t excerpt;  // of the signature, from the end of its word on
    TaggedFrame place;      // tagged with the picture
  };
  struct Vote;

  std::span<const Entry> filed_under(std::uint32_t word) const;
  std::vector<Vote> votes_for(const Survey& example) const;

  int filing_bits_ = 0;
  std::span<const std::uint64_t> starts_;
  std::span<const Entry> entries_;
};

}  // namespace quadrat::landmarks
