#pragma once

#include <filesystem>

namespace quadrat::jobs {

// The libraries in a wheel still look for their plug-ins and data where they were first installed.
// This points them to the wheel's copies, if `program` is a wheel's. Call it before any thread.
void use_bundled_files(const std::filesystem::path& program);

}  // namespace quadrat::jobs
