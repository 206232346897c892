#pragma once

#include <string>
#include <string_view>

#include "quadrat/base/monitor.h"

namespace quadrat::embedding {

// Fetches the files that quadrat needs of "owner/name" from the Hugging Face hub into its
// download_folder, unless that has been done. This is the only connection that quadrat opens.
// Progress is in megabytes, file by file.
void download_model(const std::string& repository, std::string_view precision,
                    const Monitor& monitor);

}  // namespace quadrat::embedding
