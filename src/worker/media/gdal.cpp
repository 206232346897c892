#include "worker/media/gdal.h"

#include <cpl_conv.h>
#include <cpl_http.h>
#include <cpl_string.h>
#include <dlfcn.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

#include <atomic>
#include <mutex>
#include <new>

#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/limits.h"

namespace quadrat::media {
namespace {

constexpr GIntBig kCacheBytes = 64 << 20;

// Noted as it is reported, since the errors that follow from it replace it as the last one.
std::atomic<bool> ran_out_of_memory = false;

// A sidecar can name another file, and GDAL would fetch a name such as /vsicurl/….
void close_network() {
  const CPLStringList prefixes(VSIGetFileSystemsPrefixes());
  for (const char* prefix : prefixes) {
    if (std::string_view(prefix) != "/vsimem/") VSIRemovePluginHandler(prefix);
  }
  VSIRemovePluginHandler("/vsicurl?");  // the one that the list leaves out
  CPLHTTPSetFetchCallback(
      [](const char*, CSLConstList, GDALProgressFunc, void*, CPLHTTPFetchWriteFunc, void*, void*) {
        auto* refusal = static_cast<CPLHTTPResult*>(CPLCalloc(1, sizeof(CPLHTTPResult)));
        refusal->nStatus = 1;
        return refusal;
      },
      nullptr);
  OSRSetPROJEnableNetwork(0);
}

// In a conda environment that was not activated, PROJ does not find its database.
void find_projections() {
  Dl_info library{};
  if (dladdr(reinterpret_cast<void*>(&OSRSetPROJSearchPaths), &library) == 0) return;
  const auto folder = std::filesystem::path(library.dli_fname).parent_path() / "../share/proj";
  std::error_code ignored;
  if (std::filesystem::exists(folder / "proj.db", ignored)) {
    OSRSetPROJSearchPaths(std::array<const char*, 2>{folder.c_str(), nullptr}.data());
  }
}

}  // namespace

void start_gdal() {
  static std::once_flag once;
  std::call_once(once, [] {
    CPLSetErrorHandler([](CPLErr, CPLErrorNum code, const char*) {
      if (code == CPLE_OutOfMemory) ran_out_of_memory = true;
    });
    GDALSetCacheMax64(kCacheBytes);
    // Listing the folder for each file would make indexing quadratic.
    CPLSetConfigOption("GDAL_DISABLE_READDIR_ON_OPEN", "TRUE");
    CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    close_network();
    find_projections();
    GDALRegister_GTiff();
    GDALRegister_PNG();
    GDALRegister_JPEG();
    GDALRegister_BMP();
    GDALRegister_PNM();
    GDALRegister_MEM();
    // A plug-in in some builds of GDAL and built into others.
    if (void* built_in = dlsym(RTLD_DEFAULT, "GDALRegister_JP2OpenJPEG")) {
      reinterpret_cast<void (*)()>(built_in)();
    } else {
      GDALRegisterPlugin("JP2OpenJPEG");
    }
  });
}

void check_gdal_memory() {
  if (ran_out_of_memory.exchange(false)) throw std::bad_alloc();
}

void check_read(CPLErr status) {
  if (status != CE_None) throw Error("damaged or cut short: {}", gdal_cause());
}

std::string gdal_cause() {
  check_gdal_memory();
  check_allocations();  // GDAL passes on the failures of libtiff and OpenJPEG without a code
  const std::string_view message = CPLGetLastErrorMsg();
  const std::size_t colon = message.rfind(": ");
  const auto cause = trim(colon == std::string_view::npos ? message : message.substr(colon + 2));
  return cause.empty() ? "GDAL gives no cause" : std::string(cause);
}

}  // namespace quadrat::media
