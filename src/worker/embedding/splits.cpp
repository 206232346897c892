#include "worker/embedding/splits.h"

#include <algorithm>
#include <vector>

#include "base/json_file.h"
#include "quadrat/base/error.h"
#include "records/model.h"

namespace quadrat::embedding {

QUADRAT_DEFINE_JSON(Split, sha256, whole_hash, picture_hash, text_first, text_end)

std::optional<Split> find_split(std::string Split::* field, const std::string& value) {
  std::vector<Split> splits{// google/siglip2-base-patch16-224
                            {"612923381c76ec5a9bed335d1c48827e3f2e506ac31b044b63b2031fadee6a0b",
                             "343b47fb51df9990409328ff90124746", "8df281dc5b5eefcd4f18f76a73ee6386",
                             49'024, 1'129'264'008}};
  if (const auto list = download_folder("splits.json"); std::filesystem::exists(list)) {
    try {
      for (const Json& split : read_json(list)) splits.push_back(split.get<Split>());
    } catch (const Json::exception& error) {
      throw Error(About(list), "{}", error.what());
    }
  }
  const auto found = std::ranges::find(splits, value, field);
  return found != splits.end() ? std::optional(*found) : std::nullopt;
}

}  // namespace quadrat::embedding
