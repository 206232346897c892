#include "methods/copies/detail.h"

namespace quadrat::copies {
namespace {

constexpr float kSameScale = 1.015F;

// In levels of grey.
constexpr float kSamePixels = 0.05F;
constexpr float kAlmostSamePixels = 0.35F;

// Of Lattice::Fit.
constexpr float kSpreadOfTwin = 0.4F;
constexpr float kSpreadOfDescendant = 0.7F;
constexpr float kLeastSpreadOfAncestor = 0.8F;
constexpr float kMostSpreadOfAncestor = 1.4F;
constexpr float kStraysByChance = 0.012F;
constexpr float kStraysOfAncestor = 0.03F;

// Ratios.
constexpr float kClearlyCoarser = 1.4F;
constexpr float kSameSteps = 1.25F;
constexpr float kClearlyLooser = 1.25F;
constexpr float kClearlySharper = 1.1F;
constexpr float kLostToCompression = 1.25F;
constexpr float kMoreColourDetail = 1.25F;
constexpr float kLeastNoiseInherited = 0.6F;
constexpr float kSharpnessOfReduction = 0.96F;
constexpr float kDetailOfEnlargement = 0.165F;
constexpr float kDetailOfOriginal = 0.9F;

DetailVerdict for_first(Merit merit, bool by_descent = false) {
  return {{{merit}, {}}, by_descent};
}
DetailVerdict for_both(Merit merit) { return {Balance::mutual(merit)}; }
DetailVerdict swapped(const DetailVerdict& verdict) {
  return {verdict.balance.swapped(), verdict.by_descent};
}

bool has_own_lattice(const Window& window) {
  return window.lattice() && window.lattice()->is_tight();
}

float spread_of_other(const Window& window) {
  return window.fit_of_other() ? window.fit_of_other()->spread : HUGE_VALF;
}

// The other picture lies on this one's lattice.
bool shares_its_lattice(const Window& window) {
  return spread_of_other(window) < kSpreadOfDescendant;
}

// The later has the earlier one's steps, but only as a trace.
bool left_a_trace(const Window& earlier, const Window& later) {
  if (!has_own_lattice(earlier) || !later.lattice() || has_own_lattice(later)) return false;
  const float coarseness = earlier.lattice()->coarseness_over(*later.lattice());
  return coarseness < kSameSteps &&
         later.lattice()->looseness() > kClearlyLooser * earlier.lattice()->looseness();
}

// Compressing the other picture gives this one.
bool is_compressed_from_other(const Window& window) {
  const auto& fit = window.fit_of_other();
  return has_own_lattice(window) && fit && fit->spread > kLeastSpreadOfAncestor &&
         fit->spread < kMostSpreadOfAncestor && fit->strays < kStraysOfAncestor;
}

// At equal qualities each is nearly what compressing the other gives, but only one is exactly so.
bool is_source(const Window& own, const Window& other) {
  if (!is_compressed_from_other(other) || left_a_trace(other, own)) return false;
  return !own.fit_of_other() ||
         own.fit_of_other()->strays > 3 * other.fit_of_other()->strays + kStraysByChance;
}

// The first has fewer pixels. Whichever was resampled from the other is the softer at that size.
DetailVerdict weigh_sizes(const Window& smaller, bool larger_is_lossless) {
  if (has_own_lattice(smaller) && shares_its_lattice(smaller)) {
    return for_first(Merit::unenlarged, true);
  }
  const float sharpness = smaller.sharpness();
  DetailVerdict for_larger =
      swapped(for_first(Merit::resolution, is_compressed_from_other(smaller)));
  if (sharpness >= kSharpnessOfReduction) {
    // Unless the smaller was sharpened afterwards, or reduced with a crude filter.
    const float beyond = smaller.detail_of_other_beyond();
    const bool is_sharper = sharpness >= kClearlySharper;
    if (is_sharper && beyond < kDetailOfEnlargement) return for_first(Merit::unenlarged);
    const bool is_original = smaller.other_has_fine_detail() &&
                             beyond > (is_sharper ? kDetailOfOriginal : 2 * kDetailOfEnlargement);
    return is_original ? for_larger : for_both(Merit::resolution);
  }
  if (for_larger.by_descent || smaller.other_has_fine_detail()) return for_larger;
  // A soft picture has only its noise to go by, which a reduction inherits unless it is compressed.
  const bool is_reduction = larger_is_lossless || sharpness > kLeastNoiseInherited;
  return is_reduction ? for_larger : for_both(Merit::resolution);
}

// The other lies on a lattice that it can only have from this one. Each further encoding leaves a
// lattice a little, and may add a finer one.
bool handed_down_its_lattice(const Window& own, const Window& other) {
  if (left_a_trace(own, other)) return shares_its_lattice(own) || shares_its_lattice(other);
  if (has_own_lattice(other) && !has_own_lattice(own)) return false;
  return shares_its_lattice(own) &&
         std::max(kSameSteps * spread_of_other(own), kSpreadOfTwin) < spread_of_other(other);
}

// For two that may both stem from a third. To be the sharper proves nothing, since that one may
// have been sharpened; it must hold the other's fine detail unchanged, and more.
bool is_finer(const Window& own, const Window& other, bool own_is_lossless,
              bool other_is_lossless) {
  const bool holds_detail_of_other =
      own.sharpness() < kClearlySharper &&
      (own.sharpness() * kClearlySharper > 1 || !own.other_has_fine_detail());
  if (other_is_lossless || !holds_detail_of_other || shares_its_lattice(other)) return false;
  if (own_is_lossless && !own.lattice() && !has_own_lattice(other)) return true;
  if (has_own_lattice(other)) {
    return has_own_lattice(own) &&
           other.lattice()->coarseness_over(*own.lattice()) > kClearlyCoarser;
  }
  return own.sharpness() * kClearlySharper > 1 &&
         own.sharpness() > kLostToCompression * other.sharpness();
}

// None if a test speaks for neither.
std::optional<DetailVerdict> verdict_of(bool first_is_better, bool second_is_better,
                                        bool by_descent) {
  if (!first_is_better && !second_is_better) return std::nullopt;
  if (first_is_better && second_is_better) return for_both(Merit::quality);
  const DetailVerdict verdict = for_first(Merit::quality, by_descent);
  return first_is_better ? verdict : swapped(verdict);
}

DetailVerdict weigh_encodings(const Window& first, const Window& second, bool first_is_lossless,
                              bool second_is_lossless) {
  // Grey is equal where a JPEG was saved again on its own lattice, but the colours may be halved.
  const bool are_twins = std::max(spread_of_other(first), spread_of_other(second)) < kSpreadOfTwin;
  if (first.difference() < (are_twins ? kAlmostSamePixels : kSamePixels)) {
    return verdict_of(first.colour_detail() > kMoreColourDetail,
                      second.colour_detail() > kMoreColourDetail, false)
        .value_or(DetailVerdict{});
  }
  auto verdict = verdict_of(handed_down_its_lattice(first, second),
                            handed_down_its_lattice(second, first), true);
  if (!verdict) {
    verdict = verdict_of(is_source(first, second), is_source(second, first), true);
  }
  if (!verdict) {
    verdict = verdict_of(is_finer(first, second, first_is_lossless, second_is_lossless),
                         is_finer(second, first, second_is_lossless, first_is_lossless), false);
  }
  return verdict.value_or(for_both(Merit::quality));
}

}  // namespace

DetailVerdict weigh_detail(const Picture& first, const Picture& second, const Affine& map,
                           Point centre) {
  const Point scale = scale_of(map, first.size, second.size);
  const bool first_has_more_pixels = std::min(scale.x, scale.y) < 1 / kSameScale;
  const bool second_has_more_pixels = std::max(scale.x, scale.y) > kSameScale;
  const auto in_first = [&] { return Window(first, second, map, centre); };
  const auto in_second = [&] { return Window(second, first, map.inverse(), map(centre)); };
  if (first_has_more_pixels && second_has_more_pixels) return for_both(Merit::resolution);
  if (first_has_more_pixels) return swapped(weigh_sizes(in_second(), first.lossless));
  if (second_has_more_pixels) return weigh_sizes(in_first(), second.lossless);
  return weigh_encodings(in_first(), in_second(), first.lossless, second.lossless);
}

}  // namespace quadrat::copies
