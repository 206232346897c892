#pragma once

// From any file, indexed or not, to the vectors of its pictures or key frames.

#include <functional>
#include <span>

#include "methods/labelling/matrix.h"
#include "quadrat/semantic/label.h"

namespace quadrat::semantic {

struct DescribedFile {
  FileOutline outline;
  labelling::Matrix vectors;  // a row for each frame
  std::string failure;        // why there are none
};

// Visits the files in order, some at a time. The extractor must be one of the collection's.
void describe_files(Collection& collection, const Extractor& extractor,
                    std::span<const std::filesystem::path> paths, const Monitor& monitor,
                    const std::function<void(std::vector<DescribedFile>)>& visit);

}  // namespace quadrat::semantic
