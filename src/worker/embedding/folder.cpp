#include "worker/embedding/folder.h"

#include "base/files.h"
#include "base/json.h"
#include "quadrat/base/error.h"
#include "worker/embedding/architectures.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t kLargestConfig = 4 << 20;
constexpr int kDeepestConfig = 16;

std::vector<std::string> names_for(std::initializer_list<std::string_view> stems,
                                   std::string_view precision) {
  std::vector<std::string_view> endings{".onnx", "_quantized.onnx"};
  if (precision == "int8") std::swap(endings[0], endings[1]);
  std::vector<std::string> names;
  for (const std::string_view ending : endings) {
    for (const std::string_view stem : stems) {
      names.push_back(fmt::format("onnx/{}{}", stem, ending));
      names.push_back(fmt::format("{}{}", stem, ending));
    }
  }
  return names;
}

fs::path first_present(const fs::path& folder, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (fs::is_regular_file(folder / name)) return folder / name;
  }
  return {};
}

fs::path network_of_other_name(const fs::path& folder) {
  std::vector<fs::path> networks;
  for (const fs::path& path : fs::directory_iterator(folder)) {
    const bool is_hidden = path.filename().string().starts_with('.');
    if (path.extension() == ".onnx" && !is_hidden) networks.push_back(path);
  }
  if (networks.size() == 1) return networks[0];
  if (!networks.empty()) {
    throw Error(About(folder),
                "has several ONNX files; name the one for pictures vision_model.onnx");
  }
  const fs::path checkpoint = folder / (lacks_text_tower(folder) ? kPictureTower : kCheckpoint);
  if (is_known_architecture(model_type(folder)) && fs::exists(checkpoint)) return checkpoint;
  throw Error(About(folder), "holds neither an ONNX file nor the {} of SigLIP, CLIP or DINOv2",
              kCheckpoint);
}

}  // namespace

std::vector<std::string> picture_network_names(std::string_view precision) {
  return names_for({"vision_model", "model"}, precision);
}

std::vector<std::string> text_network_names(std::string_view precision) {
  return names_for({"text_model"}, precision);
}

std::string text_half_of(std::string_view name) {
  constexpr std::string_view kVision = "-vision";
  if (!name.ends_with(kVision)) return "";
  return fmt::format("{}-text", name.substr(0, name.size() - kVision.size()));
}

Json read_config(const fs::path& path) {
  if (!fs::exists(path)) return Json::object();
  // A classifier may list more labels than parse_json allows.
  const auto is_wanted = [](int depth, Json::parse_event_t event, const Json& part) {
    const bool is_key = event == Json::parse_event_t::key;
    return depth < kDeepestConfig && !(is_key && (part == "id2label" || part == "label2id"));
  };
  const Json config =
      Json::parse(read_file(path, kLargestConfig), is_wanted, /*allow_exceptions=*/false);
  if (!config.is_object()) throw Error(About(path), "is not a JSON object");
  Json without_nulls = Json::object();
  without_nulls.merge_patch(config);
  return without_nulls;
}

std::string model_type(const fs::path& folder) {
  const Json type = read_config(folder / "config.json").value("model_type", Json());
  return type.is_string() ? type.get<std::string>() : "";
}

ModelFiles find_model_files(const fs::path& folder, std::string_view precision) {
  if (!fs::is_directory(folder)) throw Error(About(folder), "No such folder");
  ModelFiles files{first_present(folder, picture_network_names(precision)),
                   first_present(folder, text_network_names(precision)), folder};
  if (files.picture_network.empty()) files.picture_network = network_of_other_name(folder);
  if (files.text_network.empty() && is_checkpoint(files.picture_network) &&
      has_text_tower(model_type(folder))) {
    files.text_network = files.picture_network;
  }
  if (const fs::path half = text_half_of(folder.string());
      files.text_network.empty() && fs::is_directory(half)) {
    files.text_network = first_present(half, names_for({"text_model", "model"}, precision));
    files.text_folder = half;
  }
  return files;
}

}  // namespace quadrat::embedding
