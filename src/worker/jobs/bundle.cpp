#include "worker/jobs/bundle.h"

#include <cstdlib>
#include <utility>

namespace quadrat::jobs {
namespace {

// packaging/wheel/bundle.py fills the folder. Where it puts nothing, nothing is loaded.
constexpr std::pair<const char*, const char*> kPlaces[] = {
    {"VIPSHOME", "lib"},  // conda's libvips appends no "lib" of its own
    {"GDAL_DRIVER_PATH", "lib/gdalplugins"},
    {"GDAL_DATA", "share/gdal"},
    {"PROJ_DATA", "share/proj"},
    {"LIBHEIF_PLUGIN_PATH", "lib/libheif"},
    {"GIO_MODULE_DIR", "lib/gio/modules"},
    {"FONTCONFIG_FILE", "fonts/fonts.conf"},
    {"OPENSSL_CONF", "ssl/openssl.cnf"},
};

}  // namespace

void use_bundled_files(const std::filesystem::path& program) {
  const auto bundle = program.parent_path() / "_bundle";
  std::error_code ignored;
  if (!program.is_absolute() || !std::filesystem::is_directory(bundle, ignored)) return;
  // What the user has set is meant for other builds of these libraries; certificates are not.
  for (const auto& [variable, place] : kPlaces) setenv(variable, (bundle / place).c_str(), 1);
  setenv("SSL_CERT_FILE", (bundle / "ssl/cacert.pem").c_str(), 0);
}

}  // namespace quadrat::jobs
