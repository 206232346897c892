#include "operations/pipeline/first_pass.h"

#include <algorithm>

#include "operations/pipeline/queue.h"
#include "protocol/requests/analysers.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "storage/sources/identity.h"
#include "storage/sources/unread_formats.h"

namespace quadrat {
namespace {

class FileReader {
 public:
  FileReader(Collection& collection, const ExtractSettings& settings)
      : collection_(collection), settings_(settings) {
    for (const Analyser& analyser : analysers_for(settings)) {
      if (analyser.pass == IndexPass::first) analysers_.push_back(analyser.name);
    }
  }

  Reading read(const FoundFile& file, const Bench& bench) const {
    Reading reading{.file = &file};
    reading.failure = attempt(file.path, [&] {
      // Most files with unknown names are neither picture nor video, which the decoders tell from
      // their first bytes; so they are hashed last.
      const auto indexed = catalog::find_file(collection_.read().database(), file.path);
      if (file.expected || indexed) reading.hash = hash_of(file, indexed, bench.monitor);
      if (!is_stored(reading.hash)) look_at(reading, bench);
      if (reading.hash.empty()) reading.hash = hash_of(file, {}, bench.monitor);
    });
    if (auto changed = attempt(file.path, [&] { require_unchanged(file); })) {
      reading.failure = std::move(changed);
    }
    if (reading.failure) reading.look.reset();
    if (reading.failure && reading.failure->is_refusal && !file.expected) name_format(reading);
    return reading;
  }

 private:
  static void name_format(Reading& reading) {
    const auto format = unread_format(reading.file->path);
    if (!format) return;
    reading.is_unread_picture = true;
    reading.failure->cause = fmt::format("is in a format that quadrat does not read: {}", *format);
  }

  std::string hash_of(const FoundFile& file, const std::optional<catalog::File>& indexed,
                      const Monitor& monitor) const {
    if (indexed && indexed->stamp == file.stamp) {
      return catalog::read_content(collection_.read().database(), indexed->content).hash;
    }
    return identity_hash(file.path, monitor, file.may_have_sidecars);
  }

  bool is_stored(const std::string& hash) const {
    const auto content = catalog::find_content(collection_.read().database(), hash);
    return content && has_current_look(*content, settings_);
  }

  void look_at(Reading& reading, const Bench& bench) const {
    Record& look = reading.look.emplace();
    const requests::Analyse request{reading.file->path, settings_, analysers_, {}, bench.threads};
    look.info =
        collection_.workers().call(request, bench.monitor, [&](requests::Analyse::Part part) {
          look.frames.push_back(std::move(part.frame).value());
          reading.moments.push_back(std::move(part.moments));
        });
  }

  Collection& collection_;
  const ExtractSettings& settings_;
  std::vector<std::string> analysers_;
};

std::size_t bytes_in(const Reading& reading) {
  std::size_t bytes = 0;
  for (std::size_t i = 0; reading.look && i < reading.moments.size(); ++i) {
    bytes += reading.look->frames[i].thumbnail.size() + reading.moments[i].size();
  }
  return bytes;
}

}  // namespace

bool has_current_look(const catalog::Content& content, const ExtractSettings& settings) {
  const auto look = std::ranges::find(content.analyses, kLook, &catalog::Analysis::name);
  return look != content.analyses.end() && look->state == catalog::Analysis::State::done &&
         look->serves(analysers_for(settings).front().extractor.id, band_settings(settings));
}

void first_pass(Collection& collection, std::span<const FoundFile> files,
                const ExtractSettings& settings, const Monitor& monitor,
                const std::function<void(catalog::Database&, const Reading&)>& record) {
  std::vector<Task> tasks;
  for (const FoundFile& file : files) tasks.push_back({file.path, file.stamp.size, file.expected});
  const FileReader reader(collection, settings);
  work_through(collection, "Indexing", tasks, monitor, [&](std::size_t i, const Bench& bench) {
    Reading reading = reader.read(files[i], bench);
    const std::size_t bytes = bytes_in(reading);
    bench.post(bytes, [&record, reading = std::move(reading)](catalog::Database& database) {
      record(database, reading);
    });
  });
}

}  // namespace quadrat
