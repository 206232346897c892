// Parsing these is half the cost of compiling most files. Sources still include what they use.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <random>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <thread>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

// Never called. The templates that it uses are instantiated here once, instead of in every file.
inline std::string instantiate_common_templates(const std::filesystem::path& path) {
  using Json = nlohmann::ordered_json;
  Json json{{"a", 1}, {"b", 1.0}, {"c", std::string()}, {"d", std::vector<std::string>()}};
  json["e"].push_back(Json::from_cbor(Json::to_cbor(json)));
  json.update(json.at("e").at(0));
  for (const auto& [key, value] : json.items()) json[key] = value == Json::object();
  const bool flag = json.contains("a") && json.value("b", true);
  const auto text = json.find("c")->get<std::string>() + json.dump();
  return fmt::format("{} {} {} {} {} {}", flag, text, json.get<int>(), json.get<double>(),
                     json.get<std::size_t>(), (path / text).string());
}
