#pragma once

// The files beside a picture that say where it lies on Earth, or which of its pixels hold data,
// under the names by which GDAL finds them.

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace quadrat {

enum class Sidecar {
  auxiliary,   // a.tif.aux.xml
  mask,        // a.tif.msk
  world,       // a.tifw, a.tfw, a.wld
  projection,  // a.prj
  rpc,         // a.rpb, a_rpc.txt: how a satellite's camera saw the ground
};

// Those that exist, always in the same order.
std::vector<std::filesystem::path> sidecars_of(const std::filesystem::path& picture);

std::optional<std::filesystem::path> find_sidecar(const std::filesystem::path& picture,
                                                  Sidecar kind);

// Whether a file's name could be that of some picture's sidecar. If no name in a folder could, the
// search for sidecars can be saved.
bool may_be_sidecar(std::string_view name);

}  // namespace quadrat
