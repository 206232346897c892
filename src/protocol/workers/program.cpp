#include "protocol/workers/program.h"

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>

namespace quadrat::workers {
namespace fs = std::filesystem;

constinit const char* installed_worker = "";

std::string worker_program() {
  constexpr const char* kName = "quadrat-worker";
  if (const char* chosen = std::getenv("QUADRAT_WORKER")) return chosen;

  // For a program, as opposed to a shared library, glibc's dladdr gives only argv[0].
  Dl_info self{};
  dladdr(reinterpret_cast<const void*>(&worker_program), &self);
  std::error_code error;
  for (const char* binary : {self.dli_fname, "/proc/self/exe"}) {
    if (binary == nullptr || binary[0] != '/') continue;
    const fs::path beside = fs::canonical(binary, error).replace_filename(kName);
    if (!error && fs::exists(beside, error)) return beside;
  }
  return fs::exists(installed_worker, error) ? installed_worker : kName;
}

}  // namespace quadrat::workers
