#include "methods/labelling/labeller_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstring>
#include <type_traits>

#include "base/hash.h"
#include "base/text.h"

namespace quadrat::labelling {
namespace {

static_assert(std::endian::native == std::endian::little && sizeof(std::size_t) == 8);

constexpr std::string_view kMagic = "QDRTLABL";
constexpr std::uint32_t kFormat = 2;

template <class T, class U>
concept Is = std::same_as<std::remove_const_t<T>, U>;

// The fields of each type in the file's order, for both the writer and the reader.
void fields(auto& io, Is<Matrix> auto& v) { io(v.rows, v.columns, v.values); }
void fields(auto& io, Is<TileClass> auto& v) { io(v.name, v.colour); }
void fields(auto& io, Is<Block> auto& v) { io(v.name, v.size, v.weight); }
void fields(auto& io, Is<Extractor> auto& v) { io(v.id, v.blocks); }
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

class Writer {
 public:
  void operator()(const auto&... values) { (write(values), ...); }

  Bytes bytes;

 private:
  template <class T>
  void write(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      bytes.resize(bytes.size() + sizeof value);
      std::memcpy(&bytes[bytes.size() - sizeof value], &value, sizeof value);
    } else if constexpr (std::ranges::range<T>) {
      write(value.size());
      for (const auto& element : value) write(element);
    } else {
      fields(*this, value);
    }
  }
};

class Reader {
 public:
  Reader(std::span<const std::uint8_t> bytes, std::string_view source)
      : bytes_(bytes), source_(source) {}

  void operator()(auto&... values) { (read(values), ...); }

  void require(bool sound) const {
    if (!sound) throw Error("{}: the labeller is damaged", source_);
  }

  bool finished() const { return bytes_.empty(); }

 private:
  template <class T>
  void read(T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      require(bytes_.size() >= sizeof value);
      std::memcpy(&value, bytes_.data(), sizeof value);
      bytes_ = bytes_.subspan(sizeof value);
      require(std::isfinite(static_cast<double>(value)));
    } else if constexpr (std::ranges::range<T>) {
      std::size_t size = 0;
      read(size);
      // One at a time, so that a false size runs out of bytes before it runs out of memory.
      while (value.size() < size) {
        value.push_back({});
        read(value.back());
      }
    } else {
      fields(*this, value);
    }
  }

  std::span<const std::uint8_t> bytes_;
  std::string_view source_;
};

bool has_shape(const Matrix& matrix, std::size_t rows, std::size_t columns) {
  return matrix.rows == rows && matrix.columns == columns && rows < kLargestLabellerFile &&
         columns < kLargestLabellerFile && matrix.values.size() == rows * columns;
}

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
  Writer writer{{kMagic.begin(), kMagic.end()}};
  writer(kFormat, labeller);
  for (const TileClass& each : labeller.classes) writer(Code{each.code, each.is_numbered});
  writer(checksum(std::as_bytes(std::span(writer.bytes))));
  return std::move(writer.bytes);
}

Labeller decode(std::span<const std::uint8_t> file, std::string_view source) {
  if (file.size() < kMagic.size() || !std::ranges::equal(file.first(kMagic.size()), kMagic)) {
    throw Error(About(std::string(source)), "not a quadrat labeller");
  }
  Reader reader(file.subspan(kMagic.size()), source);
  std::uint32_t format = 0;
  reader(format);
  std::uint64_t sum = 0;
  Reader(file.last(sizeof sum), source)(sum);
  reader.require(sum == checksum(std::as_bytes(file.first(file.size() - sizeof sum))));
  if (format > kFormat) {
    throw Error(About(std::string(source)),
                "the labeller has format {}, and this quadrat reads up to {}; upgrade quadrat",
                format, kFormat);
  }

  Labeller labeller;
  reader(labeller);
  for (std::int32_t number = 0; TileClass& each : labeller.classes) {
    Code code{++number};  // as in the maps of format 1
    if (format > 1) reader(code);
    each.code = code.value;
    each.is_numbered = code.is_numbered != 0;
  }
  reader(sum);
  reader.require(reader.finished() && is_sound(labeller));
  for (Classifier* classifier : {&labeller.alone, &labeller.surrounded}) {
    for (auto& [machines, sigmoids] : classifier->clusters)
      machines.panels = Panels(machines.support);
  }
  return labeller;
}

}  // namespace quadrat::labelling
