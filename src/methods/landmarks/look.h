#pragma once

// What the patch around a spot looks like. A frame leads from the patch, which reaches from -1 to
// 1, to the picture's pixels.

#include <array>

#include "methods/landmarks/scale_space.h"

namespace quadrat::landmarks {

// How the directions of the patch's gradients vary across it: their first harmonics, each as its
// lowest spatial frequencies. After Mukundan et al., "Multiple-Kernel Local-Patch Descriptor", BMVC
// 2017, with nothing learnt. Light and contrast change only its length. The values that best
// outlast a change of view come first.
using Look = std::array<float, 128>;

// The spot's patch as a square that reaches so many times its scale each way.
inline constexpr float kUsualReach = 6;
Affine frame_of(const Spot& spot, float reach = kUsualReach);

// The frame stretched until the patch's gradients are equally strong in all directions, which
// undoes a slanting view: Baumberg, "Reliable Feature Matching across Widely Separated Views", CVPR
// 2000.
Affine unslanted(const ScaleSpace& space, Affine frame);

// The frame turned to face the brighter side of its patch.
Affine oriented(const ScaleSpace& space, const Affine& frame);

Look look_at(const ScaleSpace& space, const Affine& frame);

// The look of the same patch with its y axis reversed.
Look mirrored(Look look);

// 1 or -1; the other for the mirrored look.
float handedness(const Look& look);

}  // namespace quadrat::landmarks
