#pragma once

#include <functional>
#include <optional>

#include "methods/copies/reproduction.h"

namespace quadrat::copies {

// A picture of any size, of which only parts are read.
struct Picture {
  Size size;
  std::function<Image(Region, Size out)> read;
  bool lossless = false;  // by its format
};

// How many pixels of another picture one pixel of a picture spans, across and down.
Point scale_of(const Affine& map, Size own, Size other);

// Some of one picture's own pixels, with a copy laid on them at the same exposure.
class Window {
 public:
  // `map` says where `own` lies in `other`, and `centre` where in `own` to look.
  Window(const Picture& own, const Picture& other, const Affine& map, Point centre);

  const std::optional<Lattice>& lattice() const { return lattice_; }
  const std::optional<Lattice::Fit>& fit_of_other() const { return fit_; }

  // In levels of grey, on average, and before the exposures were matched.
  float difference() const { return difference_; }

  // The factor from the other's finest frequencies to its own. Its own noise does not raise this.
  float sharpness() const;

  // The factor the other way round, which grain in the other does not raise.
  float sharpness_of_other() const { return products_ / own_squares_; }

  // Whether the other has more than noise at those frequencies.
  bool other_has_fine_detail() const;

  // Mean squares, as multiples of the other's.
  struct Colour {
    float detail = 1;  // of the changes from pixel to pixel
    float strength = 1;
  };
  const Colour& colour() const { return colour_; }

  // What the other has that is too fine for this picture's pixels, as a share of the finest that is
  // not.
  struct Beyond {
    float all = 0;
    float without_grain = 0;  // that is, without what is the same everywhere
  };
  Beyond detail_of_other_beyond() const;

  // Whether the other has many rows and columns twice, as after enlarging by nearest neighbours.
  bool other_repeats_lines() const;

  // How well filtering the other gives this picture.
  std::optional<Reproduction> reproduction() const;

 private:
  std::vector<Region> shared_blocks(int left, int top) const;
  void compare_blocks();
  void find_lattice(const Channel& clipping, Size picture);

  Channel other_{{}};
  Affine map_;  // from the window to `other_`
  Channel laid_on_{{}};
  Channel own_{{}};
  Channel toned_{{}};              // `laid_on_` at the exposure of `own_`
  std::vector<Region> unclipped_;  // blocks on the grid of the lattice
  std::optional<Lattice> lattice_;
  std::optional<Lattice::Fit> fit_;
  float difference_ = 255;
  Colour colour_;

  // Sums over the finest frequencies. They start at 1, so that a blank window has ratios of 1.
  float own_squares_ = 1;
  float other_squares_ = 1;
  float products_ = 1;
  float pixels_ = 1;
};

}  // namespace quadrat::copies
