// The input is a list of edits to a saved index. The result is refused or can be searched, and
// verify() passes it only if nothing has changed.

#include <fuzzer/FuzzedDataProvider.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <random>

#include "base/files.h"
#include "quadrat/knn/vector_index.h"

namespace {

using namespace quadrat;

constexpr std::size_t kDim = 20;
constexpr std::size_t kCount = 700;

Bytes sound_file(const std::filesystem::path& path) {
  std::mt19937 random(1);
  std::vector<float> vectors(kCount * kDim);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    vectors[i] = std::normal_distribution<float>(0, 1.0F / (1 + i % kDim))(random);
  }
  knn::VectorIndex::build(vectors, kDim, {.threads = 1}).save(path);
  return read_file(path, UINT32_MAX);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto path =
      std::filesystem::temp_directory_path() / fmt::format("index-{}", getpid());
  static const Bytes sound = sound_file(path);
  FuzzedDataProvider input(data, size);
  Bytes file = sound;
  if (input.ConsumeBool()) file.resize(input.ConsumeIntegralInRange<std::size_t>(1, file.size()));
  while (input.remaining_bytes() > 0) {
    const auto at = input.ConsumeIntegralInRange<std::size_t>(0, file.size() - 1);
    file[at] = input.ConsumeIntegral<std::uint8_t>();
  }
  std::ofstream(path, std::ios::binary)
      .write(reinterpret_cast<char*>(file.data()), std::ssize(file));

  try {
    const auto index = knn::VectorIndex::load(path);
    index.search(std::vector<float>(kDim, 0.1F));
    index.verify();
  } catch (const Error&) {
    return 0;
  }
  if (file != sound) std::abort();
  return 0;
}
