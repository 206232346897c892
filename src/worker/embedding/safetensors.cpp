#include "worker/embedding/safetensors.h"

#include <fmt/ranges.h>
#include <hwy/base.h>

#include <cstring>

#include "base/json.h"
#include "quadrat/base/error.h"

namespace quadrat::embedding {
namespace {

constexpr std::uint64_t kLongestHeader = 4 << 20;  // the largest towers need 150 kB

std::optional<Element> element_named(const std::string& name) {
  if (name == "F32") return Element::float32;
  if (name == "F16") return Element::float16;
  if (name == "BF16") return Element::bfloat16;
  return std::nullopt;
}

bool fills_its_bytes(const Safetensors::Stored& tensor) {
  double size = tensor.element == Element::float32 ? 4 : 2;  // a double cannot wrap around
  for (const std::int64_t length : tensor.shape) size *= static_cast<double>(length);
  return size > 0 && size == static_cast<double>(tensor.data.bytes.size());
}

template <class Number>
std::vector<float> as_floats(std::span<const std::byte> bytes) {
  std::vector<float> values(bytes.size() / sizeof(Number));
  for (std::size_t i = 0; i < values.size(); ++i) {
    Number number;
    hwy::CopyBytes<sizeof number>(&bytes[i * sizeof number], &number);
    values[i] = hwy::ConvertScalarTo<float>(number);
  }
  return values;
}

}  // namespace

Safetensors::Safetensors(const std::filesystem::path& path, std::uint64_t omitted) : path_(path) {
  const auto file = std::make_shared<const MappedFile>(path);
  std::uint64_t length = 0;
  if (file->bytes().size() < sizeof length) fail("is cut short");
  std::memcpy(&length, file->bytes().data(), sizeof length);
  const auto rest = file->bytes().subspan(sizeof length);
  if (length > kLongestHeader) fail("is not a safetensors file");
  if (length > rest.size()) fail("is cut short");
  const Json header =
      parse_json({reinterpret_cast<const char*>(rest.data()), length}, path.string());
  const auto data = rest.subspan(length);
  try {
    for (const auto& [name, entry] : header.items()) {
      const auto element = name == "__metadata__" ? std::nullopt : element_named(entry.at("dtype"));
      if (!element) continue;
      const auto offset = [&](int i) {
        return entry.at("data_offsets").at(i).get<double>() - omitted;
      };
      if (omitted > 0 && offset(0) < 0) continue;
      if (offset(0) < 0 || offset(0) > offset(1)) fail(fmt::format("{} has no place", name));
      if (offset(1) > static_cast<double>(data.size())) fail("is cut short");
      if (!std::ranges::all_of(entry.at("shape"), &Json::is_number_unsigned)) continue;
      const auto bytes = data.first(static_cast<std::size_t>(offset(1)))
                             .subspan(static_cast<std::size_t>(offset(0)));
      tensors_[name] = {*element, entry.at("shape").get<Shape>(), {bytes, file}};
    }
  } catch (const Json::exception& error) {
    fail(fmt::format("has a faulty header: {}", error.what()));
  }
}

const Safetensors::Stored& Safetensors::find(const std::string& name, const Shape& shape) const {
  const auto found = tensors_.find(name);
  if (found == tensors_.end()) fail(fmt::format("has no floats named {}", name));
  const Stored& tensor = found->second;
  if (tensor.shape != shape) {
    fail(fmt::format("{} has the shape {}, but config.json implies {}", name, tensor.shape, shape));
  }
  if (!fills_its_bytes(tensor)) fail(fmt::format("{} is not as long as its shape", name));
  return tensor;
}

std::vector<float> Safetensors::read(const std::string& name, const Shape& shape) const {
  const Stored& tensor = find(name, shape);
  if (tensor.element == Element::float16) return as_floats<hwy::float16_t>(tensor.data.bytes);
  if (tensor.element == Element::bfloat16) return as_floats<hwy::bfloat16_t>(tensor.data.bytes);
  return as_floats<float>(tensor.data.bytes);
}

void Safetensors::fail(std::string_view cause) const { throw Error(About(path_), "{}", cause); }

}  // namespace quadrat::embedding
