#include "operations/analysis/progress.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <tuple>

#include "base/files.h"
#include "storage/catalog/extras.h"
#include "storage/catalog/files.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

constexpr std::size_t kMostContentsInView = 1000;

std::filesystem::path attention_path(const Collection& collection) {
  return collection.folder() / "in-view";
}

}  // namespace

catalog::Analysis analysis_by(const Analyser& analyser, const ExtractSettings& settings,
                              bool is_measurement) {
  return {analyser.name, analyser.extractor.id, is_measurement ? band_settings(settings) : ""};
}

Progress read_progress(catalog::Database& database) {
  const ExtractSettings settings = catalog::read_settings(database).extract;
  Progress progress{catalog::is_unfinished(database)};
  std::size_t files = 0;
  std::size_t unreadable = 0;  // a file whose look fails can get no other analysis
  for (const Analyser& analyser : analysers_for(settings, catalog::read_extras(database))) {
    const auto [done, failed, any] =
        catalog::count_analyses(database, analysis_by(analyser, settings));
    if (analyser.name == kLook) {
      files = any;
      if (done < any) unreadable = std::min(catalog::count_unreadable_files(database), any - done);
    }
    // The first pass gives a file all that applies to it: a picture has no moments.
    const std::size_t total = analyser.pass == IndexPass::first ? any : files;
    progress.analyses.push_back(
        {analyser.name, done, std::min(failed + unreadable, total - done), total});
  }
  return progress;
}

void draw_attention_to(const Collection& collection, std::span<const catalog::ContentId> contents) {
  const auto bytes = std::as_bytes(contents.first(std::min(contents.size(), kMostContentsInView)));
  const Descriptor file(open(attention_path(collection).c_str(),
                             O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR));
  std::ignore = write(file.get(), bytes.data(), bytes.size());
}

std::unordered_set<catalog::ContentId> take_attention(const Collection& collection) {
  const std::filesystem::path path = attention_path(collection);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) return {};
  std::vector<catalog::ContentId> contents(kMostContentsInView);
  const ssize_t bytes = read(file.get(), contents.data(), contents.size() * sizeof contents[0]);
  if (bytes <= 0) return {};  // it is about to be written
  unlink(path.c_str());
  contents.resize(bytes / sizeof contents[0]);
  return {contents.begin(), contents.end()};
}

}  // namespace quadrat
