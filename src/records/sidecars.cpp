#include "records/sidecars.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <string>

#include "base/text.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// What takes the place of a picture's extension.
struct Ending {
  Sidecar kind;
  std::string text;
};

std::string in_case(std::string text, int (*change)(int)) {
  for (char& c : text) c = static_cast<char>(change(static_cast<unsigned char>(c)));
  return text;
}

// The order is part of a file's identity, which is stored.
std::vector<Ending> endings_for(const std::string& extension) {
  if (extension.size() < 3) return {};
  return {{Sidecar::auxiliary, extension + ".aux.xml"},
          {Sidecar::mask, extension + ".msk"},
          {Sidecar::world, extension + "w"},
          {Sidecar::world, extension.substr(0, 2) + extension.back() + "w"},
          {Sidecar::world, ".wld"},
          {Sidecar::projection, ".prj"},
          {Sidecar::rpc, ".rpb"},
          {Sidecar::rpc, ".rpc"},
          {Sidecar::rpc, "_rpc.txt"}};
}

std::optional<fs::path> find(const fs::path& picture, const Ending& ending) {
  const std::string stem = fs::path(picture).replace_extension();
  const bool keeps_case = ending.kind == Sidecar::auxiliary || ending.kind == Sidecar::mask;
  const auto spellings =
      keeps_case ? std::vector{ending.text}
                 : std::vector{in_case(ending.text, tolower), in_case(ending.text, toupper)};
  for (const std::string& spelling : spellings) {
    if (access((stem + spelling).c_str(), R_OK) == 0) return stem + spelling;
  }
  return std::nullopt;
}

}  // namespace

std::vector<fs::path> sidecars_of(const fs::path& picture) {
  std::vector<fs::path> sidecars;
  for (const Ending& ending : endings_for(picture.extension())) {
    if (auto found = find(picture, ending)) sidecars.push_back(std::move(*found));
  }
  return sidecars;
}

std::optional<fs::path> find_sidecar(const fs::path& picture, Sidecar kind) {
  for (const Ending& ending : endings_for(picture.extension())) {
    if (auto found = ending.kind == kind ? find(picture, ending) : std::nullopt) return found;
  }
  return std::nullopt;
}

bool may_be_sidecar(std::string_view name) {
  // Any extension may stand in place of the stars.
  static const std::vector<Ending> kEndings = endings_for(".**");
  const std::string lower = in_case(std::string(name), tolower);
  return std::ranges::any_of(kEndings, [&](const Ending& ending) {
    return lower.ends_with(split(ending.text, '*').back());
  });
}

}  // namespace quadrat
