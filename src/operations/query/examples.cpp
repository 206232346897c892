#include "operations/query/examples.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "base/files.h"
#include "operations/analysis/describe.h"
#include "operations/query/whereabouts.h"
#include "operations/ranking/analyses.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"
#include "records/moments.h"
#include "storage/catalog/marks.h"

namespace quadrat {
namespace {

struct Description {
  Vectors vectors;
  MediaInfo info;
};

// Examples that a worker described. Each round of feedback names them again.
struct DescribedExamples {
  static constexpr std::size_t kMost = 256;

  std::mutex mutex;
  std::map<std::string, Description> by_key;
};

bool is_moment(const Address& address) { return address.time && !address.end; }

double ground_size_at(const Address& address, const MediaInfo& info) {
  const auto& footprint = info.footprint_of(address.page.value_or(1) - 1);
  return footprint ? footprint->ground_size : 0;
}

// The vectors of a picture, or of the key frames of a clip or stretch. A moment has them only if it
// is a key frame.
Vectors vectors_of_frames(const Address& address, std::span<const Frame> frames) {
  Vectors vectors;
  for (auto [i, end] = frames_at(frames, address); i < end && !frames.empty(); ++i) {
    if (is_moment(address) && std::abs(frames[i].time - *address.time) > kTimeTolerance) break;
    for (const auto& [extractor, values] : frames[i].vectors) {
      vectors[extractor].insert(vectors[extractor].end(), values.begin(), values.end());
    }
  }
  return vectors;
}

// The vector of a moment that is stored with its key frame, as those are that become hits. A
// model's is not stored, so while the video is out of reach the key frame's stands in for it.
Vectors vectors_of_moment(const Example& example, std::span<const Frame> frames,
                          const std::string& id, catalog::Database& database) {
  const int frame = frames_at(frames, example.address).first;
  const auto packed = catalog::read_moments(database, example.content, frame);
  if (!packed) return {};
  for (Moment& moment : unpack_moments(*packed, frames[frame].vectors.at(id))) {
    if (std::abs(moment.time - *example.address.time) > kTimeTolerance) continue;
    Vectors vectors = example.presence == Presence::here ? Vectors{} : frames[frame].vectors;
    vectors[id] = std::move(moment.vector);
    return vectors;
  }
  return {};
}

Vectors stored_frames(const Example& example, StoredItems& items) {
  if (example.address.region) return {};
  const std::vector<Frame> frames = catalog::read_frames(items.database(), example.content);
  Vectors vectors = vectors_of_frames(example.address, frames);
  if (!vectors.empty() || !is_moment(example.address)) return vectors;
  return vectors_of_moment(example, frames, items.index().format.extractors().front().id,
                           items.database());
}

Vectors stored_tile(const Example& example, StoredItems& items) {
  const Address& address = example.address;
  const auto rows = address.region ? items.rows_at(address) : std::vector<RowId>{};
  if (rows.size() != 1) return {};
  const Segment::Row& row = items.index().row(rows[0]);
  const Address tile = items.address(row);
  if (items.facts(row.file).content != example.content || tile.region != address.region ||
      std::abs(tile.time.value_or(0) - address.time.value_or(0)) > kTimeTolerance) {
    return {};
  }
  return items.index().format.split(items.index().vector(rows[0]), 0);
}

// None unless the address is something that the collection has described.
Vectors stored_vectors(const Example& example, const catalog::Content& content,
                       StoredItems& items) {
  const RowFormat& format = items.index().format;
  const Vectors found =
      format.level() == Level::frames ? stored_frames(example, items) : stored_tile(example, items);
  const ExtractorSet missing = format.missing_from(content.analyses);
  Vectors vectors;
  for (std::size_t i = 0; i < format.extractors().size(); ++i) {
    const auto own = found.find(format.extractors()[i].id);
    if (own != found.end() && (missing >> i & 1U) == 0) vectors.insert(*own);
  }
  return vectors;
}

Description describe(const Address& address, const ExtractSettings& settings,
                     Collection& collection, const Monitor& monitor) {
  if (!settings.tiles && !address.region && !is_moment(address)) {
    Record record =
        describe_in_worker(collection, address.path, settings, collection.threads(), monitor);
    check_times(address, record.info);
    return {vectors_of_frames(address, record.frames), std::move(record.info)};
  }
  auto region = collection.workers().call(requests::DescribeRegion{address, settings}, monitor);
  check_times(address, region.info);
  return {std::move(settings.tiles ? region.as_tile : region.as_picture), std::move(region.info)};
}

Description describe_once(const Example& example, const RowFormat& format, Collection& collection,
                          const Monitor& monitor) {
  auto& described = collection.cache<DescribedExamples>();
  const std::string key = example.hash + to_string(example.address) + format.key();
  std::unique_lock lock(described.mutex);
  if (const auto found = described.by_key.find(key); found != described.by_key.end()) {
    return found->second;
  }
  lock.unlock();
  ExtractSettings settings = format.settings();
  settings.tiles = format.level() == Level::tiles;
  Description description = describe(example.address, settings, collection, monitor);
  if (format.missing_from(description.vectors) == all_of(format)) {
    throw Error(About(to_string(example.address)), "holds no data");
  }
  lock.lock();
  if (described.by_key.size() >= DescribedExamples::kMost) described.by_key.clear();
  return described.by_key[key] = std::move(description);
}

// Takes the vectors unless the example has an analysis that they lack. It keeps those of other
// levels and models, as long as the bands are the same.
void adopt(Description description, const RowFormat& format, Example& example) {
  const ExtractorSet missing = format.missing_from(description.vectors);
  if (description.vectors.empty() || (missing & analyses_of(example, format)) != 0) return;
  const std::string bands = catalog::band_settings_for(description.info, format.settings());
  if (example.band_settings == bands) description.vectors.merge(example.vectors);
  example.vectors = std::move(description.vectors);
  example.band_settings = bands;
  example.ground_size = ground_size_at(example.address, description.info);
}

bool has_all(const Example& example, ExtractorSet wanted, const RowFormat& format) {
  return (wanted & ~analyses_of(example, format)) == 0;
}

// The model may be what failed, so the file is tried without it. Throws if that leaves nothing.
void describe_without_model(Example& example, const RowFormat& format, Collection& collection,
                            const Monitor& monitor) {
  ExtractSettings settings = format.settings();
  settings.model.clear();
  adopt(describe_once(example, RowFormat(settings, format.level()), collection, monitor), format,
        example);
}

void warn_of_lack(const Example& example, ExtractorSet wanted, const RowFormat& format,
                  std::string_view cause, const Monitor& monitor) {
  const ExtractorSet lacking = wanted & ~analyses_of(example, format);
  std::vector<std::string> names;
  for (std::size_t i = 0; i < format.extractors().size(); ++i) {
    if ((lacking >> i & 1U) == 0) continue;
    std::ranges::transform(format.extractors()[i].blocks, std::back_inserter(names), &Block::name);
  }
  if (names.empty() || analyses_of(example, format) == 0) return;
  monitor.warn(fmt::format("{}: is compared without the feature {}: {}", to_string(example.address),
                           fmt::join(names, ", "), cause));
}

void describe_as_far_as_possible(Example& example, ExtractorSet wanted, const RowFormat& format,
                                 Collection& collection, const Monitor& monitor) try {
  adopt(describe_once(example, format, collection, monitor), format, example);
} catch (const Error& error) {
  if (analyses_of(example, format) == 0) {
    if (format.settings().model.empty()) throw;
    describe_without_model(example, format, collection, monitor);
  }
  warn_of_lack(example, wanted, format, error.without(example.address.path.native()), monitor);
}

}  // namespace

void keep_latest(std::vector<Example>& examples) {
  std::vector<Example> latest;
  std::set<std::string> seen;
  for (Example& example : std::views::reverse(examples)) {
    example.address.path = absolute_path(example.address.path);
    if (seen.insert(to_string(example.address)).second && example.relevance != 0) {
      latest.push_back(std::move(example));
    }
  }
  std::ranges::reverse(latest);
  examples = std::move(latest);
}

void resolve_example(Example& example, ExtractorSet wanted, Collection& collection,
                     StoredItems& items, const Monitor& monitor) {
  const RowFormat& format = items.index().format;
  const bool is_by_address = example.hash.empty();
  if (is_by_address && has_all(example, wanted, format)) return;
  const auto content = (example.vectors.empty() ? locate_anew : locate)(example, items.database(),
                                                                        items.presences(), monitor);
  if (content) {
    check_times(example.address, content->info);
    example.ground_size = ground_size_at(example.address, content->info);
    // The collection's vectors of a measurement are surer to be of today's bands than a mark's.
    if (!has_all(example, wanted, format) || !example.band_settings.empty()) {
      adopt({stored_vectors(example, *content, items), content->info}, format, example);
    }
  }
  // What was only just named must not be passed over: reading it says what is wrong.
  if (is_by_address && analyses_of(example, format) == 0) {
    describe_as_far_as_possible(example, wanted, format, collection, monitor);
  } else {
    complete_example(example, wanted, format, collection, monitor);
  }
}

void complete_example(Example& example, ExtractorSet wanted, const RowFormat& format,
                      Collection& collection, const Monitor& monitor) {
  if (has_all(example, wanted, format)) return;
  if (example.presence == Presence::here) {
    describe_as_far_as_possible(example, wanted, format, collection, monitor);
  } else {
    const bool is_offline = example.presence == Presence::offline;
    warn_of_lack(example, wanted, format, is_offline ? "its file is offline" : "its file is gone",
                 monitor);
  }
}

ExtractorSet analyses_of(const Example& example, const RowFormat& format) {
  if (!example.band_settings.empty() && example.band_settings != band_settings(format.settings())) {
    return 0;
  }
  return all_of(format) & ~format.missing_from(example.vectors);
}

const char* why_unusable(const Example& example) {
  if (example.presence == Presence::here) return "has none of this search's features";
  if (example.vectors.empty()) return "is gone or has changed";
  return "is gone or has changed, and was marked under other features, bands or range";
}

}  // namespace quadrat
