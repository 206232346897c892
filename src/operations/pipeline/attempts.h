#pragma once

// Which failures are worth another try.

#include <functional>
#include <optional>
#include <string>

#include "storage/sources/scan.h"

namespace quadrat {

struct Failure {
  std::string cause;
  bool is_refusal = false;  // by the decoder, which would say the same again; else it may pass
};

// Runs a step on a file, and returns its failure if that is the file's alone.
std::optional<Failure> attempt(const std::string& path, const std::function<void()>& step);

// Throws unless the file is as it was when it was listed.
void require_unchanged(const FoundFile& file);

// Equal for two tries at a content, or at a file, if the second must end as the first did.
std::string attempt_here();
std::string attempt_at(const FoundFile& file, const ExtractSettings& settings);

}  // namespace quadrat
