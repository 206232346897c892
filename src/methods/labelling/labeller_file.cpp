#include "methods/labelling/labeller_file.h"

#include <algorithm>

#include "base/text.h"
#include "methods/labelling/file_fields.h"

namespace quadrat::labelling {

void fields(auto& io, Is<TileKind> auto& v) {
  io(v.extractors, v.tile_size, v.ground_size, v.bands, v.range);
}
void fields(auto& io, Is<Inputs> auto& v) { io(v.centre, v.scale, v.summary_axes); }
void fields(auto& io, Is<Gaussian> auto& v) { io(v.mean, v.whitening, v.log_scale); }
void fields(auto& io, Is<Machines> auto& v) { io(v.gamma, v.support, v.coefficients, v.offsets); }
void fields(auto& io, Is<Sigmoid> auto& v) { io(v.slope, v.offset); }
void fields(auto& io, Is<Cluster> auto& v) { io(v.machines, v.sigmoids); }
void fields(auto& io, Is<Classifier> auto& v) { io(v.axes, v.mixture, v.clusters); }
void fields(auto& io, Is<Stage> auto& v) { io(v.name, v.confusion.counts); }
void fields(auto& io, Is<Report> auto& v) { io(v.tiles_given, v.held_out, v.stages); }
void fields(auto& io, Is<Labeller> auto& v) {
  io(v.classes, v.tiles, v.inputs, v.alone, v.surrounded, v.class_weights, v.joint,
     v.field.coupling, v.field.rarity, v.greedy_coupling, v.report);
}

// What format 2 adds after those, for each class.
struct Code {
  std::int32_t value = 0;
  std::uint8_t is_numbered = 0;
};
void fields(auto& io, Is<Code> auto& v) { io(v.value, v.is_numbered); }

namespace {

constexpr std::string_view kMagic = "QDRTLABL";
constexpr std::uint32_t kFormat = 2;

bool all_positive(const std::vector<float>& values) {
  return std::ranges::all_of(values, [](float value) { return value > 0; });
}

bool is_sound(const Classifier& classifier, std::size_t dim, std::size_t classes) {
  const std::size_t axes = classifier.axes.rows;
  const auto sound_term = [&](const Gaussian& term) {
    return term.mean.size() == axes && has_shape(term.whitening, axes, axes);
  };
  const auto sound_cluster = [&](const Cluster& cluster) {
    const Machines& machines = cluster.machines;
    return has_shape(machines.support, machines.support.rows, dim) &&
           has_shape(machines.coefficients, classes, machines.support.rows) &&
           machines.offsets.size() == classes && cluster.sigmoids.size() == classes;
  };
  return has_shape(classifier.axes, axes, dim) && !classifier.mixture.empty() &&
         classifier.mixture.size() == classifier.clusters.size() &&
         std::ranges::all_of(classifier.mixture, sound_term) &&
         std::ranges::all_of(classifier.clusters, sound_cluster);
}

// A checksum notices accidents. These checks make a file from another writer safe to use.
bool is_sound(const Labeller& labeller) {
  const std::size_t classes = labeller.classes.size();
  const auto& [centre, scale, summary_axes] = labeller.inputs;
  const std::size_t dim = scale.size();
  const auto sound_class = [](const TileClass& entry) { return is_printable(entry.name); };
  const auto sound_stage = [&](const Stage& stage) {
    return is_printable(stage.name) && has_shape(stage.confusion.counts, classes, classes);
  };
  return classes >= 2 && classes <= kMostClasses && dim > 0 && centre.size() == dim &&
         std::ranges::all_of(labeller.classes, sound_class) && labeller.tiles.tile_size > 0 &&
         !labeller.tiles.extractors.empty() && has_shape(summary_axes, summary_axes.rows, dim) &&
         is_sound(labeller.alone, dim, classes) &&
         is_sound(labeller.surrounded, dim + summary_axes.rows, classes) &&
         labeller.class_weights.size() == classes && all_positive(labeller.class_weights) &&
         has_shape(labeller.joint, Lattice::kDirections * classes, classes) &&
         all_positive(labeller.joint.values) && !labeller.report.stages.empty() &&
         std::ranges::all_of(labeller.report.stages, sound_stage);
}

}  // namespace

Bytes encode(const Labeller& labeller) {
  Writer writer(kMagic, kFormat);
  writer(labeller);
  for (const TileClass& each : labeller.classes) writer(Code{each.code, each.is_numbered});
  return std::move(writer).finish();
}

Labeller decode(std::span<const std::uint8_t> file, std::string_view source) {
  Reader reader(file, kMagic, kFormat, source);
  Labeller labeller;
  reader(labeller);
  for (std::int32_t number = 0; TileClass& each : labeller.classes) {
    Code code{++number};  // as in the maps of format 1
    if (reader.format() > 1) reader(code);
    each.code = code.value;
    each.is_numbered = code.is_numbered != 0;
  }
  reader.require(reader.finished() && is_sound(labeller));
  for (Classifier* classifier : {&labeller.alone, &labeller.surrounded}) {
    for (auto& [machines, sigmoids] : classifier->clusters)
      machines.panels = Panels(machines.support);
  }
  return labeller;
}

}  // namespace quadrat::labelling
