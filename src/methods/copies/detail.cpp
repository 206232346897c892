#include "methods/copies/detail.h"

namespace quadrat::copies {
namespace {

constexpr float kSameScale = 1.015F;

// In levels of grey.
constexpr float kSamePixels = 0.05F;
constexpr float kAlmostSamePixels = 0.35F;
constexpr float kErrorOfRounding = 0.6F;
constexpr float kErrorOfFineEncoding = 1.3F;

// Of Lattice::Fit.
constexpr float kSpreadOfTwin = 0.4F;
constexpr float kSpreadOfDescendant = 0.7F;
constexpr float kLeastSpreadOfAncestor = 0.8F;
constexpr float kLeastSpreadOfSource = 0.9F;  // once it is filtered
constexpr float kMostSpreadOfAncestor = 1.4F;
constexpr float kStraysByChance = 0.012F;
constexpr float kStraysOfAncestor = 0.03F;
constexpr float kStraysOfResampling = 0.12F;
constexpr float kStraysOfCrudeResampling = 0.3F;

// Of Reproduction::response.
constexpr Response kSoftestResponse{0.92F, 0.86F, 0.79F, 0.7F};
constexpr float kResponseOfSharpFilter = 0.9F;
constexpr float kGreatestResponse = 1.04F;

// Of Window::Beyond.
constexpr float kDetailOfEnlargement = 0.165F;
constexpr float kNoiseOverReduction = 0.25F;
constexpr float kDetailOverReduction = 0.5F;
constexpr float kDetailOverSoftReduction = 0.8F;
constexpr float kShareBeyondGrain = 0.15F;

// Ratios.
constexpr float kClearlyCoarser = 1.4F;
constexpr float kSameSteps = 1.25F;
constexpr float kClearlyLooser = 1.25F;
constexpr float kClearlySharper = 1.1F;
constexpr float kLostToCompression = 1.25F;
constexpr float kMoreColourDetail = 1.25F;
constexpr float kRicherColour = 1.15F;
constexpr float kUnevenLoss = 1.6F;
constexpr float kSharpnessOfReduction = 0.96F;
constexpr float kSharpnessOfEnlargement = 0.9F;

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

// A resampler strengthens no frequency, and weakens none much more than the bilinear one does.
bool is_of_a_resampler(const Response& response) {
  return std::ranges::max(response) < kGreatestResponse &&
         std::ranges::equal(response, kSoftestResponse, std::greater());
}

// It differs from its supposed source by no more than its own encoder's rounding.
bool is_within_its_noise(const Window& window, const Reproduction& reproduction) {
  if (!has_own_lattice(window)) return reproduction.error_where_busy < kErrorOfFineEncoding;
  const auto& fit = reproduction.fit;
  return is_compressed_from_other(window) ||
         (fit && fit->spread > kLeastSpreadOfSource && fit->strays < kStraysOfResampling);
}

// Reducing the other picture gives this one, and enlarging this one does not give the other.
bool is_reduced_from_other(const Window& smaller, const Reproduction& reproduction,
                           const Window::Beyond& beyond) {
  if (!is_of_a_resampler(reproduction.response)) return false;
  const auto& fit = reproduction.fit;
  if (has_own_lattice(smaller) && fit &&
      (fit->spread < kLeastSpreadOfAncestor || fit->strays > kStraysOfCrudeResampling)) {
    return false;
  }
  // A soft filter also undoes the sharpening of an enlargement, so it takes more to believe in one.
  const bool is_soft = reproduction.response.back() < kResponseOfSharpFilter;
  if (!is_soft && beyond.all > kNoiseOverReduction && smaller.sharpness() < kSharpnessOfReduction &&
      is_within_its_noise(smaller, reproduction)) {
    return true;
  }
  // Where the noise is not known, the other must have true detail that this one is too small for.
  const bool may_be_grain = beyond.without_grain < kShareBeyondGrain * beyond.all &&
                            smaller.sharpness_of_other() < kSharpnessOfEnlargement;
  return beyond.all > (is_soft ? kDetailOverSoftReduction : kDetailOverReduction) &&
         !may_be_grain && !smaller.other_repeats_lines();
}

// Enlarging this picture gives the other, which is the softer and has next to nothing finer.
bool is_enlarged_to_other(const Window& smaller, Response response, const Window::Beyond& beyond) {
  for (float& factor : response) factor = 1 / factor;
  return smaller.sharpness() >= kClearlySharper && beyond.all < kDetailOfEnlargement &&
         std::ranges::equal(response, kSoftestResponse, std::greater());
}

// The first has fewer pixels.
DetailVerdict weigh_sizes(const Window& smaller) {
  if (has_own_lattice(smaller) && shares_its_lattice(smaller)) {
    return for_first(Merit::unenlarged, true);
  }
  const auto reproduction = smaller.reproduction();
  if (!reproduction) return for_both(Merit::resolution);
  const Window::Beyond beyond = smaller.detail_of_other_beyond();
  if (is_enlarged_to_other(smaller, reproduction->response, beyond)) {
    return for_first(Merit::unenlarged);
  }
  if (smaller.sharpness() < kClearlySharper &&
      is_reduced_from_other(smaller, *reproduction, beyond)) {
    return swapped(for_first(Merit::resolution, is_compressed_from_other(smaller)));
  }
  return for_both(Merit::resolution);
}

// The other lies on a lattice that it can only have from this one. Each further encoding leaves a
// lattice a little, and may add a finer one.
bool handed_down_its_lattice(const Window& own, const Window& other) {
  if (left_a_trace(own, other)) return shares_its_lattice(own) || shares_its_lattice(other);
  if (has_own_lattice(other) && !has_own_lattice(own)) return false;
  return shares_its_lattice(own) &&
         std::max(kSameSteps * spread_of_other(own), kSpreadOfTwin) < spread_of_other(other);
}

// It lacks no more than an encoder drops, which is most where there is most detail. Grain that was
// added to the other would be missing everywhere alike.
bool lacks_what_encoders_drop(const Window& window) {
  const auto found = window.reproduction();
  return found && is_of_a_resampler(found->response) &&
         (found->error_where_busy < kErrorOfRounding ||
          found->error_where_busy >
              kUnevenLoss * std::max(found->error_where_flat, kErrorOfRounding));
}

// Where no lattice tells which came first. To be the sharper proves nothing, since that one may
// have been sharpened; it must hold the other's fine detail unchanged, and more.
bool is_finer(const Window& own, const Window& other, bool own_is_lossless,
              bool other_is_lossless) {
  const bool holds_detail_of_other =
      own.sharpness() < kClearlySharper &&
      (own.sharpness() * kClearlySharper > 1 || !own.other_has_fine_detail());
  if (other_is_lossless || !holds_detail_of_other || shares_its_lattice(other)) return false;
  if (has_own_lattice(other)) {
    return has_own_lattice(own) && is_compressed_from_other(other) &&
           other.lattice()->coarseness_over(*own.lattice()) > kClearlyCoarser;
  }
  const float least_loss = own_is_lossless && !own.lattice() ? 1 : kLostToCompression;
  return own.sharpness() > least_loss * other.sharpness() && lacks_what_encoders_drop(other);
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
    // Richer colours change more from pixel to pixel, with no more detail.
    if (std::max(first.colour().strength, second.colour().strength) > kRicherColour) {
      return for_both(Merit::quality);
    }
    return verdict_of(first.colour().detail > kMoreColourDetail,
                      second.colour().detail > kMoreColourDetail, false)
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
  if (first_has_more_pixels) return swapped(weigh_sizes(in_second()));
  if (second_has_more_pixels) return weigh_sizes(in_first());
  return weigh_encodings(in_first(), in_second(), first.lossless, second.lossless);
}

}  // namespace quadrat::copies
