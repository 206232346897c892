// Any file of a model's folder is refused with an Error, or can be used. An input is one byte that
// picks a name from files.txt, then that file's content. model_seeds.py wrote the list and the
// other files to $FUZZ_MODELS.

#include <cstdlib>
#include <fstream>
#include <vector>

#include "quadrat/base/error.h"
#include "worker/embedding/architectures.h"
#include "worker/embedding/preprocessing.h"
#include "worker/embedding/tokenizer.h"

namespace {

using namespace quadrat::embedding;
namespace fs = std::filesystem;

std::vector<fs::path> read_list(const fs::path& models) {
  std::vector<fs::path> files;
  std::ifstream list(models / "files.txt");
  for (std::string name; std::getline(list, name);) files.push_back(models / name);
  return files;
}

void use(const fs::path& folder, std::string_view text) {
  const Preprocessing steps = read_preprocessing(folder);
  steps.resized({3000, 2});
  if (const fs::path checkpoint = folder / "model.safetensors"; fs::exists(checkpoint)) {
    picture_graph(checkpoint, Arithmetic::floats, steps.input);
    text_graph(checkpoint, Arithmetic::floats);
  }
  const auto tokenizer = open_tokenizer(folder);
  tokenizer->encode("It's a photo of the harbour, 港 2024!", 0);
  tokenizer->encode(text, 8);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const char* models = std::getenv("FUZZ_MODELS");
  if (models == nullptr) std::abort();
  if (size == 0) return 0;
  static const std::vector<fs::path> kFiles = read_list(models);
  const fs::path& path = kFiles.at(data[0] % kFiles.size());
  const fs::path original = path.string() + ".original";
  const std::string_view content(reinterpret_cast<const char*>(data) + 1, size - 1);
  fs::rename(path, original);
  std::ofstream(path, std::ios::binary) << content;
  try {
    use(path.parent_path(), content.substr(0, 200));
  } catch (const quadrat::Error&) {  // NOLINT(bugprone-empty-catch): a refusal is a good answer
  }
  fs::rename(original, path);
  return 0;
}
