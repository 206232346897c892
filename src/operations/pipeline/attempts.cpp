#include "operations/pipeline/attempts.h"

#include <sys/resource.h>

#include "protocol/requests/analysers.h"
#include "protocol/workers/failure.h"
#include "protocol/workers/process.h"
#include "quadrat/base/version.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

class Changed : public Error {
 public:
  using Error::Error;
};

}  // namespace

std::optional<Failure> attempt(const std::string& path, const std::function<void()>& step) {
  try {
    step();
    return std::nullopt;
  } catch (const workers::Unavailable&) {
    throw;
  } catch (const Error& error) {
    const bool may_pass = dynamic_cast<const workers::Lost*>(&error) != nullptr ||
                          dynamic_cast<const SystemError*>(&error) != nullptr ||
                          dynamic_cast<const Changed*>(&error) != nullptr;
    return Failure{error.without(path), !may_pass};
  }
}

void require_unchanged(const FoundFile& file) {
  if (!file.stamp.still_holds(stamp_of(file.path, file.may_have_sidecars))) {
    throw Changed("changed while it was read");
  }
}

// Under a limit on memory, a library may call a sound file damaged.
std::string attempt_here() {
  rlimit space{};
  rlimit data{};
  getrlimit(RLIMIT_AS, &space);
  getrlimit(RLIMIT_DATA, &data);
  return fmt::format("{} {:x}", kVersion, std::min(space.rlim_cur, data.rlim_cur));
}

std::string attempt_at(const FoundFile& file, const ExtractSettings& settings) {
  return fmt::format("{} {} {} {} {} {}", attempt_here(), file.expected, file.stamp.size,
                     file.stamp.modified, file.stamp.change, band_settings(settings));
}

}  // namespace quadrat
