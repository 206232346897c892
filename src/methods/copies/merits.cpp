#include "methods/copies/merits.h"

#include <algorithm>
#include <span>

#include "base/hash.h"

namespace quadrat::copies {
namespace {

struct Wording {
  Merit merit;
  const char* has;
  const char* lacks;
  const char* both;
};

constexpr Wording kWordings[] = {
    {Merit::unchecked, "not compared", "not compared", "not compared"},
    {Merit::spot, "differs in a spot", "differs in a spot", "differs in a spot"},
    {Merit::area, "shows more", "cropped", "shows other parts"},
    {Merit::colour, "in colour", "grey", "other colours"},
    {Merit::resolution, "more detail", "smaller", "another size"},
    {Merit::unenlarged, "not enlarged", "enlarged", "another size"},
    {Merit::unframed, "no border", "has a border", "another border"},
    {Merit::tone, "original tones", "changed tones", "other tones"},
    {Merit::quality, "less loss by compression", "compressed again", "another encoding"},
    {Merit::length, "longer", "shorter", "another length"},
    {Merit::frame_rate, "more frames a second", "fewer frames a second", "other frames"},
    {Merit::sound, "more sound", "less or no sound", "other sound"},
    {Merit::streams, "more tracks", "fewer tracks", "other tracks"},
    {Merit::bands, "has the measured values", "lacks measured values", "other measured values"},
    {Merit::depth, "more bits a pixel", "fewer bits a pixel", "another bit depth"},
    {Merit::transparency, "has transparency", "no transparency", "other transparency"},
    {Merit::profile, "has a colour profile", "no colour profile", "another colour profile"},
    {Merit::georeference, "georeferenced", "not georeferenced", "another georeference"},
    {Merit::embedded, "has embedded data", "lacks embedded data", "other embedded data"},
    {Merit::metadata, "more metadata", "less metadata", "other metadata"},
    {Merit::sidecar, "has a sidecar", "lacks a sidecar", "another sidecar"},
    {Merit::companion, "has a RAW file or clip", "lacks a RAW file or clip",
     "another RAW file or clip"},
    {Merit::format, "another kind of file", "another kind of file", "another kind of file"},
};

std::set<Merit> merits_over(const Holdings& own, const Holdings& other) {
  std::set<Merit> merits;
  for (const auto& [merit, facts] : own.facts) {
    const auto others = other.facts.find(merit);
    if (others == other.facts.end() || !std::ranges::includes(others->second, facts)) {
      merits.insert(merit);
    }
  }
  for (const auto& [merit, amount] : own.amounts) {
    const auto others = other.amounts.find(merit);
    if (amount > (others != other.amounts.end() ? others->second : 0)) merits.insert(merit);
  }
  return merits;
}

}  // namespace

std::vector<std::string> differences(const Balance& balance) {
  std::vector<std::string> phrases;
  for (const auto& [merit, has, lacks, both] : kWordings) {
    if (balance.first.contains(merit)) {
      phrases.emplace_back(balance.second.contains(merit) ? both : has);
    } else if (balance.second.contains(merit)) {
      phrases.emplace_back(lacks);
    }
  }
  return phrases;
}

void Holdings::add_fact(Merit merit, std::string_view fact) {
  facts[merit].insert(checksum(std::as_bytes(std::span(fact))));
}

Balance weigh(const Holdings& first, const Holdings& second) {
  return {merits_over(first, second), merits_over(second, first)};
}

}  // namespace quadrat::copies
