#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "protocol/requests/drawings.h"
#include "quadrat/semantic/label.h"

namespace quadrat::semantic {

// Writes into a folder an overlay for each frame, a label GeoTIFF for each picture, and shares.csv.
class LabelWriter {
 public:
  LabelWriter(Collection& collection, const StoredLabeller& labeller, std::filesystem::path folder);

  void add(const LabelledFile& file, std::span<const std::size_t> frames, const Monitor& monitor);

  // Returns all the files that it wrote.
  std::vector<std::filesystem::path> finish() &&;

 private:
  std::string unused_stem(const std::filesystem::path& path);
  void write(requests::DrawLabels::Form form, const std::string& name, const Address& item,
             const labelling::Layout& layout, const Monitor& monitor);

  Collection& collection_;
  const StoredLabeller& labeller_;
  std::filesystem::path folder_;
  std::set<std::string> stems_;  // case-folded, as some file systems do
  std::string shares_;
  std::vector<std::filesystem::path> written_;
};

// Labels one picture or page with the current labeller. `out` is replaced unchecked: it is for a
// temporary file of the caller's.
void write_label_geotiff(Collection& collection, const Address& picture,
                         const std::filesystem::path& out, const Monitor& monitor = {});

}  // namespace quadrat::semantic
