#pragma once

// What one file can hold that another lacks. A file is spare only beside one that lacks nothing.

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace quadrat::copies {

// In the order in which they are told to the user.
enum class Merit {
  unchecked,
  spot,
  area,
  colour,
  resolution,
  unenlarged,
  unframed,
  tone,
  quality,
  length,
  frame_rate,
  sound,
  streams,
  bands,
  depth,
  transparency,
  profile,
  georeference,
  embedded,
  metadata,
  sidecar,
  companion,
  format,
};

// The merits of each of two files over the other. Both have a merit where they differ and neither
// is known to be the better.
struct Balance {
  static Balance mutual(Merit merit) { return {{merit}, {merit}}; }

  std::set<Merit> first;
  std::set<Merit> second;

  void add(const Balance& other) {
    first.insert(other.first.begin(), other.first.end());
    second.insert(other.second.begin(), other.second.end());
  }
  Balance swapped() const { return {second, first}; }

  bool is_mutual(Merit merit) const { return first.contains(merit) && second.contains(merit); }
  bool first_holds_all() const { return second.empty(); }
};

// How the first file differs from the second, in short phrases: "cropped", "has sound".
std::vector<std::string> differences(const Balance& balance);

// What a file holds apart from the picture that it shows.
struct Holdings {
  // Something that another file must have too, byte for byte: a keyword, a band, a sidecar.
  void add_fact(Merit merit, std::string_view fact);

  std::map<Merit, std::set<std::uint64_t>> facts;  // as checksums
  std::map<Merit, double> amounts;                 // of which more is better; 0 if absent
};

Balance weigh(const Holdings& first, const Holdings& second);

}  // namespace quadrat::copies
