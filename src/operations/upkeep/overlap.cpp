#include "operations/upkeep/overlap.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "storage/catalog/marks.h"

namespace quadrat {
namespace {

// What two verdicts on one region must share to be paired.
struct Likeness {
  bool content = false;
  bool path = false;
  bool opinion = false;
};

// The surest first.
constexpr Likeness kLikenesses[] = {{.content = true, .path = true},
                                    {.content = true, .opinion = true},
                                    {.content = true},
                                    {.path = true}};

using Key = std::tuple<std::string, std::string, std::string, Address>;

Key key_of(const Verdict& verdict, const Likeness& likeness) {
  Address address = verdict.address;
  address.page = address.page.value_or(1);
  if (!likeness.content) address.path = verdict.present_path;
  if (!likeness.path) address.path.clear();
  return {verdict.owner, likeness.content ? catalog::own_hash(verdict.hash) : "",
          likeness.opinion ? verdict.says : "", std::move(address)};
}

// What a search saw in an example changes with the labeller.
bool is_same_clause(const Json& a, const Json& b) {
  const auto agree_on = [](const Json& x, const Json& y, const char* key) {
    return x.value(key, Json()) == y.value(key, Json());
  };
  if (!agree_on(a, b, "by")) return false;
  if (a.contains("source") && b.contains("source")) {
    const Json& source = a["source"];
    return agree_on(source, b["source"], "item") ||
           (!source.value("hash", "").empty() && agree_on(source, b["source"], "hash"));
  }
  return agree_on(a, b, "grid") && agree_on(a, b, "shares") && agree_on(a, b, "seen");
}

}  // namespace

std::vector<Standing> standings_of(std::span<const Verdict> earlier,
                                   std::span<const Verdict> later) {
  std::vector standings(earlier.size(), Standing::missing);
  std::vector is_paired(later.size(), false);
  for (const Likeness& likeness : kLikenesses) {
    std::multimap<Key, std::size_t> unpaired;
    for (std::size_t i = 0; i < later.size(); ++i) {
      if (!is_paired[i]) unpaired.emplace(key_of(later[i], likeness), i);
    }
    for (std::size_t i = 0; i < earlier.size(); ++i) {
      if (standings[i] != Standing::missing) continue;
      const auto found = unpaired.find(key_of(earlier[i], likeness));
      if (found == unpaired.end()) continue;
      const bool agrees = later[found->second].says == earlier[i].says;
      standings[i] = agrees ? Standing::kept : Standing::contradicted;
      is_paired[found->second] = true;
      unpaired.erase(found);
    }
  }
  return standings;
}

bool covers(const Json& later, const Json& earlier) {
  const auto has_all = [&](const char* key, const auto& is_same) {
    const Json own = later.value(key, Json::array());
    const Json wanted = earlier.value(key, Json::array());
    return std::ranges::all_of(wanted, [&](const Json& part) {
      return std::ranges::any_of(own, [&](const Json& each) { return is_same(each, part); });
    });
  };
  return has_all("text", std::equal_to()) && has_all("not_text", std::equal_to()) &&
         has_all("labels", is_same_clause);
}

}  // namespace quadrat
