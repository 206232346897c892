#include "methods/sorting/sorter_file.h"

#include <algorithm>

#include "base/text.h"
#include "methods/labelling/file_fields.h"

namespace quadrat::sorting {
namespace {

using labelling::has_shape;

constexpr std::string_view kMagic = "QDRTSORT";
constexpr std::uint32_t kFormat = 1;

void fields(auto& io, labelling::Is<Sorter> auto& v) {
  io(v.classes, v.extractor, v.band_settings, v.spread.centre, v.spread.axes, v.spread.damping,
     v.scores.weights, v.scores.offsets, v.prototypes, v.least_likeness, v.likeness_step, v.reach,
     v.examples, v.held_out.counts);
  for (auto& each : v.classes) io(each.code);
}

// A checksum notices accidents. These checks make a file from another writer safe to use.
bool is_sound(const Sorter& sorter) {
  const std::size_t classes = sorter.classes.size();
  const auto& [centre, axes, damping] = sorter.spread;
  const std::size_t dim = centre.size();
  return classes >= 2 && classes <= labelling::kMostClasses && dim > 0 &&
         std::ranges::all_of(sorter.classes, is_printable, &labelling::TileClass::name) &&
         is_printable(sorter.extractor.id) && is_printable(sorter.band_settings) &&
         has_shape(axes, damping.size(), dim) && has_shape(sorter.scores.weights, classes, dim) &&
         sorter.scores.offsets.size() == classes && has_shape(sorter.prototypes, classes, dim) &&
         sorter.likeness_step > 0 && sorter.examples.size() == classes &&
         has_shape(sorter.held_out.counts, classes + 1, classes + 1);
}

}  // namespace

Bytes encode(const Sorter& sorter) {
  labelling::Writer writer(kMagic, kFormat);
  fields(writer, sorter);
  return std::move(writer).finish();
}

bool is_sorter(std::span<const std::uint8_t> file) { return labelling::has_magic(file, kMagic); }

Sorter decode(std::span<const std::uint8_t> file, std::string_view source) {
  labelling::Reader reader(file, kMagic, kFormat, source);
  Sorter sorter;
  fields(reader, sorter);
  reader.require(reader.finished() && is_sound(sorter));
  return sorter;
}

}  // namespace quadrat::sorting
