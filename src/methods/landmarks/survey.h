#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "methods/landmarks/affine.h"
#include "quadrat/base/image.h"

namespace quadrat::landmarks {

// The signs of a look, the first in the highest bit of the first number.
using Signature = std::array<std::uint64_t, 2>;

inline int differing_bits(const Signature& a, const Signature& b) {
  return std::popcount(a[0] ^ b[0]) + std::popcount(a[1] ^ b[1]);
}

// So many of the first bits are a landmark's word, under which an index files it.
inline constexpr int kWordBits = 20;

// A frame within kSurveyedSide pixels, in 44 bits, and a number in the other 20.
class TaggedFrame {
 public:
  static constexpr int kTagBits = 20;

  TaggedFrame() = default;
  explicit TaggedFrame(const Affine& frame, std::uint32_t tag);

  Affine frame() const;
  Point origin() const { return {x_ / kStepsAPixel, y_ / kStepsAPixel}; }

  std::uint32_t tag() const { return tag_; }
  TaggedFrame with_tag(std::uint32_t tag) const {
    TaggedFrame copy = *this;
    copy.tag_ = tag;
    return copy;
  }

 private:
  static constexpr float kStepsAPixel = 2;

  std::uint64_t x_ : 11 = 0;
  std::uint64_t y_ : 11 = 0;
  std::uint64_t size_ : 6 = 0;  // logarithmic
  std::uint64_t angle_ : 6 = 0;
  std::int64_t stretch_ : 5 = 0;  // logarithmic
  std::int64_t shear_ : 5 = 0;
  std::uint64_t tag_ : kTagBits = 0;
};

// A patch that can be found again in another view.
struct Landmark {
  Signature signature;
  TaggedFrame place;

  std::uint32_t word() const { return signature[0] >> (64 - kWordBits); }

  // The bits of the word that another view most likely has otherwise.
  std::uint32_t doubts() const { return place.tag(); }
};
static_assert(sizeof(Landmark) == 24 && kWordBits <= TaggedFrame::kTagBits);

// The landmarks of a picture, the most prominent first.
struct Survey {
  Size size;  // that the picture was given, and to whose pixels the frames lead
  std::vector<Landmark> landmarks;
};

// A larger picture has nothing more to give.
inline constexpr int kSurveyedSide = 1024;

// Names all that a stored survey depends on.
inline constexpr const char* kSurveyVersion = "landmarks/1";

Survey survey_picture(const Image& picture);

// Closer, since an example is looked at once and stored nowhere but with its search.
Survey survey_example(const Image& picture);

// The landmarks within a region of the survey's pixels, as if that were the picture.
Survey cropped(const Survey& survey, const Region& region);

// The size and the landmarks, as they lie in memory. Unpacking throws Error if they are damaged.
Bytes pack_survey(const Survey& survey);
Survey unpack_survey(const Bytes& bytes);

}  // namespace quadrat::landmarks
