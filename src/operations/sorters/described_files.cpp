#include "operations/sorters/described_files.h"

#include "operations/analysis/describe.h"
#include "operations/teaching/batches.h"
#include "operations/teaching/scenes.h"
#include "storage/index/picture_vectors.h"

namespace quadrat::semantic {
namespace {

// No more than the extractor needs.
RowFormat format_for(const Extractor& extractor, ExtractSettings settings) {
  settings.tiles = false;
  if (extractor.id != telling_extractor(settings).id) settings.model.clear();
  return {settings, Level::frames};
}

std::vector<Frame> frames_of(FileOutline& file, Collection& collection, const RowFormat& format,
                             int threads, const Monitor& monitor) {
  {
    const Session session = collection.read();
    file = outline_of(session.database(), file.path, monitor);
    if (has_stored_vectors(session.database(), file, format)) {
      return catalog::read_frames(session.database(), file.content);
    }
  }
  Record record = describe_in_worker(collection, file.path, format.settings(), threads, monitor);
  file.info = std::move(record.info);
  file.frames.clear();
  for (const Frame& each : record.frames) file.frames.push_back({each.time, each.start, each.end});
  return std::move(record.frames);
}

}  // namespace

void describe_files(Collection& collection, const Extractor& extractor,
                    std::span<const std::filesystem::path> paths, const Monitor& monitor,
                    const std::function<void(std::vector<DescribedFile>)>& visit) {
  const RowFormat format = format_for(extractor, collection.settings().extract);
  const auto describe = [&](std::size_t i, int threads, const Monitor& relay) {
    DescribedFile file{{paths[i]},
                       labelling::Matrix(0, format.place_of(extractor.id).value().size)};
    const auto failure = failure_of([&] {
      for (const Frame& frame : frames_of(file.outline, collection, format, threads, relay)) {
        file.vectors.append(frame.vectors.at(extractor.id));
      }
    });
    if (failure) file.failure = failure->without(paths[i].native());
    return file;
  };
  in_batches<DescribedFile>("Reading", paths.size(), collection.threads(), monitor, describe,
                            visit);
}

}  // namespace quadrat::semantic
