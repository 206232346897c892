// The entropy coding is that of ITU-T T.81, annexes C, F.2.2 and G.1.2.1.

#include "worker/media/jpeg_means.h"

// clang-format off: jpeglib.h needs FILE
#include <cstdio>
#include <jpeglib.h>
// clang-format on
#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <span>
#include <utility>

namespace quadrat::media {
namespace {

constexpr int kLongestCode = 16;
constexpr int kLookahead = 12;
constexpr int kBlockEnd = 128;         // added to a step that ends with the end-of-block code
constexpr std::size_t kPadding = 512;  // more than one block can read past the end of its data

// What one look-up steps over.
struct Step {
  std::uint8_t bits = 0;  // codes and the values after them; 0 if there is no such code
  // For AC, the number of coefficients. For DC, how many of the bits are the value.
  std::uint8_t amount = DCTSIZE2;
};

class Table {
 public:
  Table(const JHUFF_TBL& huffman, bool is_ac) : single_(1 << kLongestCode) {
    std::array<std::uint8_t, 1 << kLookahead> code_lengths{};
    std::size_t code = 0;
    const std::uint8_t* symbol = huffman.huffval;
    for (int length = 1; length <= kLongestCode; ++length) {
      const std::size_t span = std::size_t{1} << (kLongestCode - length);
      const int count = huffman.bits[length];
      for (int i = 0; i < count && code + span <= single_.size(); ++i, code += span) {
        std::fill_n(&single_[code], span, step_of(*symbol++, length, is_ac));
        std::fill_n(&code_lengths[code >> kSurplus], std::max<std::size_t>(1, span >> kSurplus),
                    length);
      }
    }
    for (unsigned window = 0; window < several_.size(); ++window) {
      Step sum{0, 0};
      while (sum.bits < kLookahead && sum.amount < DCTSIZE2 / 2 && (is_ac || sum.bits == 0)) {
        const unsigned rest = (window << sum.bits) % several_.size();
        const Step next = single_[rest << kSurplus];
        if (next.bits == 0 || sum.bits + code_lengths[rest] > kLookahead) break;
        sum.bits += next.bits;
        sum.amount += next.amount;
      }
      if (sum.bits != 0) several_[window] = sum;
    }
  }

  // Every AC code that lies within the lookahead, or one DC code. Small enough for the L1 cache.
  Step several(std::uint64_t bits) const { return several_[bits >> (64 - kLookahead)]; }
  Step single(std::uint64_t bits) const { return single_[bits >> (64 - kLongestCode)]; }

 private:
  static constexpr int kSurplus = kLongestCode - kLookahead;

  static Step step_of(int symbol, int length, bool is_ac) {
    const int size = symbol & 15;
    const int zeros = symbol >> 4;
    if (!is_ac && zeros != 0) return {};
    const int coefficients = size == 0 && zeros != 15 ? kBlockEnd : zeros + 1;
    return {static_cast<std::uint8_t>(length + size),
            static_cast<std::uint8_t>(is_ac ? coefficients : size)};
  }

  std::array<Step, 1 << kLookahead> several_;
  std::vector<Step> single_;
};

class BitReader {
 public:
  explicit BitReader(const std::uint8_t* data) : next_(data) { skip(0); }

  // At least 25 bits, from the top.
  std::uint64_t peek() const { return bits_; }

  // Up to 31 bits. Refills first, so that the next look-up need not wait for the load.
  void skip(int count) {
    refill();
    bits_ <<= count;
    count_ -= count;
  }

  // 56 bits or more to peek at. Bits that are there already are written again as they were.
  void refill() {
    std::uint64_t word = 0;
    std::memcpy(&word, next_, sizeof word);
    if constexpr (std::endian::native == std::endian::little) word = __builtin_bswap64(word);
    bits_ |= word >> count_;
    next_ += (63 - count_) >> 3;
    count_ |= 56;
  }

  // The first byte of which no bit was skipped.
  const std::uint8_t* position() const { return next_ - count_ / 8; }

 private:
  const std::uint8_t* next_;
  std::uint64_t bits_ = 0;
  unsigned count_ = 0;
};

// A scan's bytes without their escapes and restart markers.
struct Scan {
  explicit Scan(std::span<const std::uint8_t> file) {
    data.reserve(file.size() + kPadding);
    while (end_marker == 0 && file.size() > 1) {
      const auto* escape =
          static_cast<const std::uint8_t*>(std::memchr(file.data(), 0xFF, file.size() - 1));
      if (escape == nullptr) break;
      const int marker = escape[1];
      data.insert(data.end(), file.data(), escape + (marker == 0 ? 1 : 0));
      file = file.subspan(escape - file.data() + 2);
      if (marker != 0) interval_ends.push_back(data.size());
      if (marker < JPEG_RST0 || marker > JPEG_RST0 + 7) end_marker = marker;
    }
    data.resize(data.size() + kPadding);
  }

  Bytes data;
  std::vector<std::size_t> interval_ends;
  int end_marker = 0;
};

// False if a code is not in the table.
bool skip_ac(BitReader& reader, const Table& table) {
  for (int next = 1; next < DCTSIZE2;) {
    Step step = table.several(reader.peek());
    while (next + step.amount < DCTSIZE2) {
      next += step.amount;
      reader.skip(step.bits);
      step = table.several(reader.peek());
    }
    // A full block has no end code, so a step of several codes might run into the next block.
    if (next + step.amount % kBlockEnd >= DCTSIZE2) step = table.single(reader.peek());
    if (step.bits == 0) return false;
    next += step.amount;
    reader.skip(step.bits);
  }
  return true;
}

struct Component {
  Component(const jpeg_decompress_struct& header, const jpeg_component_info& info, Size units)
      : dc(*header.dc_huff_tbl_ptrs[info.dc_tbl_no], false),
        unit{info.h_samp_factor, info.v_samp_factor},
        stride(units.width * unit.width),
        scale(header.quant_tbl_ptrs[info.quant_tbl_no]->quantval[0] << header.Al),
        means(units.area() * unit.area()) {
    if (!header.progressive_mode) ac.emplace(*header.ac_huff_tbl_ptrs[info.ac_tbl_no], true);
  }

  bool read_block(BitReader& reader, std::size_t x, std::size_t y) {
    reader.refill();
    Step step = dc.several(reader.peek());
    if (step.bits == 0) step = dc.single(reader.peek());
    if (step.bits == 0) return false;
    const int range = 1 << step.amount;
    const int value = static_cast<int>(reader.peek() >> (64 - step.bits)) & (range - 1);
    last += value < range / 2 ? value - range + 1 : value;
    reader.skip(step.bits);
    means[y * stride + x] = std::clamp<std::int64_t>(((last * scale + 4) >> 3) + 128, 0, 255);
    return !ac || skip_ac(reader, *ac);
  }

  Table dc;
  std::optional<Table> ac;
  Size unit;  // its blocks in a minimum coded unit
  int stride;
  int scale;
  Bytes means;
  std::int64_t last = 0;
};

bool read_scan(const Scan& scan, Size units, std::size_t interval,
               std::vector<Component>& components) {
  const std::uint8_t* start = scan.data.data();
  std::size_t unit = 0;
  for (const std::size_t end : scan.interval_ends) {
    BitReader reader(start);
    start = &scan.data[end];
    for (Component& component : components) component.last = 0;
    for (const std::size_t stop = std::min(unit + interval, units.area()); unit < stop; ++unit) {
      const std::size_t column = unit % units.width;
      const std::size_t row = unit / units.width;
      for (Component& component : components) {
        const auto [across, down] = component.unit;
        for (int block = 0; block < across * down; ++block) {
          const bool sound = component.read_block(reader, column * across + block % across,
                                                  row * down + block / across);
          if (!sound || reader.position() > start) return false;
        }
      }
    }
    // Some cameras pad the end of the scan.
    if (reader.position() != start && unit != units.area()) return false;
  }
  return unit == units.area();
}

// TurboJPEG's name for the layout of the components, if it is a common one.
TJSAMP sampling_of(const jpeg_decompress_struct& header) {
  const auto factors = [&](int i) {
    return 10 * header.comp_info[i].h_samp_factor + header.comp_info[i].v_samp_factor;
  };
  if (header.jpeg_color_space == JCS_GRAYSCALE && factors(0) == 11) return TJSAMP_GRAY;
  if (header.jpeg_color_space != JCS_YCbCr || factors(1) != 11 || factors(2) != 11)
    return TJSAMP_UNKNOWN;
  switch (factors(0)) {
    case 11:
      return TJSAMP_444;
    case 21:
      return TJSAMP_422;
    case 12:
      return TJSAMP_440;
    case 22:
      return TJSAMP_420;
    default:
      return TJSAMP_UNKNOWN;
  }
}

// Whether the first scan holds the means of all components, in order, with the tables to read them.
bool is_usual(const jpeg_decompress_struct& header) {
  if (header.arith_code || header.data_precision != 8 ||
      header.comps_in_scan != header.num_components || header.Ss != 0 ||
      header.Se != (header.progressive_mode ? 0 : DCTSIZE2 - 1) || header.Ah != 0 ||
      header.Al > (header.progressive_mode ? 1 : 0)) {
    return false;
  }
  const auto has = [](const auto& tables, int i) {
    return i >= 0 && std::cmp_less(i, std::size(tables)) && tables[i] != nullptr;
  };
  for (int i = 0; i < header.num_components; ++i) {
    const jpeg_component_info& info = header.comp_info[i];
    if (header.cur_comp_info[i] != &info || !has(header.quant_tbl_ptrs, info.quant_tbl_no) ||
        !has(header.dc_huff_tbl_ptrs, info.dc_tbl_no) ||
        (!header.progressive_mode && !has(header.ac_huff_tbl_ptrs, info.ac_tbl_no))) {
      return false;
    }
  }
  return true;
}

std::optional<Image> to_rgb(const std::vector<Component>& components, TJSAMP sampling, Size size) {
  std::array<const std::uint8_t*, 3> planes{};
  std::array<int, 3> strides{};
  for (std::size_t i = 0; i < components.size(); ++i) {
    planes[i] = components[i].means.data();
    strides[i] = components[i].stride;
  }
  Image image{size, Bytes(size.area() * 3)};
  const std::unique_ptr<void, decltype(&tj3Destroy)> converter(tj3Init(TJINIT_DECOMPRESS),
                                                               tj3Destroy);
  tj3Set(converter.get(), TJPARAM_SUBSAMP, sampling);
  if (tj3DecodeYUVPlanes8(converter.get(), planes.data(), strides.data(), image.rgb.data(),
                          size.width, 0, size.height, TJPF_RGB) != 0) {
    return std::nullopt;
  }
  return image;
}

}  // namespace

std::optional<Image> decode_block_means(const jpeg_decompress_struct& header) {
  const TJSAMP sampling = sampling_of(header);
  const std::span file(header.src->next_input_byte, header.src->bytes_in_buffer);
  if (sampling == TJSAMP_UNKNOWN || !is_usual(header) || file.size() < 2) return std::nullopt;
  const Scan scan(file);
  // The later scans of a progressive file are not read, so its end must show that they are there.
  const bool is_whole = header.progressive_mode
                            ? std::ranges::equal(file.last(2), std::array{0xFF, JPEG_EOI})
                            : scan.end_marker == JPEG_EOI;
  if (!is_whole) return std::nullopt;

  const auto count = [](unsigned length, int part) {
    return static_cast<int>((length + part - 1) / part);
  };
  const Size size{count(header.image_width, DCTSIZE), count(header.image_height, DCTSIZE)};
  const Size units{count(size.width, header.comp_info->h_samp_factor),
                   count(size.height, header.comp_info->v_samp_factor)};
  std::vector<Component> components;
  components.reserve(header.num_components);
  for (int i = 0; i < header.num_components; ++i)
    components.emplace_back(header, header.comp_info[i], units);
  const std::size_t interval =
      header.restart_interval != 0 ? header.restart_interval : units.area();
  if (!read_scan(scan, units, interval, components)) return std::nullopt;
  return to_rgb(components, sampling, size);
}

}  // namespace quadrat::media
