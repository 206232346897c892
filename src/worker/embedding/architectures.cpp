#include "worker/embedding/architectures.h"

#include <algorithm>

#include "base/json.h"
#include "quadrat/base/error.h"
#include "worker/embedding/folder.h"
#include "worker/embedding/prepared.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

struct Architecture {
  std::string_view type;
  Graph (*pictures)(const Checkpoint&, const Json&, Size);
  Graph (*text)(const Checkpoint&, const Json&);
};

constexpr Architecture kArchitectures[] = {{"siglip", siglip_pictures, siglip_text},
                                           {"clip", clip_pictures, clip_text},
                                           {"dinov2", dinov2_pictures, nullptr}};

const Architecture* find(std::string_view type) {
  const auto* found = std::ranges::find(kArchitectures, type, &Architecture::type);
  return found != std::end(kArchitectures) ? found : nullptr;
}

Graph build(auto Architecture::* tower, const fs::path& path, Arithmetic arithmetic,
            auto... arguments) {
  const Architecture* architecture = find(model_type(path.parent_path()));
  if (architecture == nullptr || architecture->*tower == nullptr) {
    throw Error(About(path), "is not a model that quadrat can run");
  }
  const Split split = split_of(path).value_or(Split());
  const Checkpoint checkpoint{Safetensors(path, split.text_end - split.text_first),
                              network_hash(path), arithmetic};
  const fs::path config = path.parent_path() / "config.json";
  try {
    return (architecture->*tower)(checkpoint, read_config(config), arguments...);
  } catch (const Json::exception& error) {
    throw Error(About(config), "{}", error.what());
  } catch (const std::domain_error& error) {
    throw Error(About(config), "{}", error.what());
  }
}

}  // namespace

bool is_known_architecture(std::string_view type) { return find(type) != nullptr; }

bool has_text_tower(std::string_view type) {
  return is_known_architecture(type) && find(type)->text != nullptr;
}

Graph picture_graph(const fs::path& checkpoint, Arithmetic arithmetic, Size picture) {
  return build(&Architecture::pictures, checkpoint, arithmetic, picture);
}

Graph text_graph(const fs::path& checkpoint, Arithmetic arithmetic) {
  return build(&Architecture::text, checkpoint, arithmetic);
}

}  // namespace quadrat::embedding
