#include "operations/query/examples.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "base/files.h"
#include "operations/analysis/describe.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"
#include "records/json.h"
#include "records/moments.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

// Examples that a worker described. Each round of feedback names them again.
struct DescribedExamples {
  static constexpr std::size_t kMost = 256;

  std::mutex mutex;
  std::map<std::string, Example> by_key;
};

double ground_size_of(const MediaInfo& info) {
  return info.footprint ? info.footprint->ground_size : 0;
}

bool is_moment(const Address& address) { return address.time && !address.end; }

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
Vectors vectors_of_moment(const Address& address, std::span<const Frame> frames,
                          const std::string& id, catalog::Database& database,
                          catalog::ContentId content) {
  const int frame = frames_at(frames, address).first;
  const auto packed = catalog::read_moments(database, content, frame);
  if (!packed) return {};
  for (Moment& moment : unpack_moments(*packed, frames[frame].vectors.at(id))) {
    if (std::abs(moment.time - *address.time) > kTimeTolerance) continue;
    std::error_code ignored;
    Vectors vectors =
        std::filesystem::exists(address.path, ignored) ? Vectors{} : frames[frame].vectors;
    vectors[id] = std::move(moment.vector);
    return vectors;
  }
  return {};
}

class Resolver {
 public:
  Resolver(Collection& collection, Items& items, ExtractorSet needed, const Monitor& monitor)
      : collection_(collection),
        items_(items),
        format_(items.index().format),
        needed_(needed),
        monitor_(monitor) {}

  // False for a saved mark that must be described anew, but whose content is gone.
  bool resolve(Example& example) {
    catalog::Database& database = items_.snapshot().database();
    const Address& address = example.address;
    const bool is_saved = !example.hash.empty() || suffice(example.vectors);
    const auto content = is_saved ? catalog::find_content(database, example.hash)
                                  : stored_content(database, address.path, monitor_);
    if (content) example.ground_size = ground_size_of(content->info);
    // Measurements may have been rendered with other bands or another range since they were marked.
    if (is_saved && content && !content->info.rendering.empty() && is_in_its_file(example)) {
      example.vectors = {};
    }
    if (suffice(example.vectors)) return true;

    if (!is_saved) example.hash = content ? content->hash : identity_hash(address.path, monitor_);
    if (content) {
      check_times(address, content->info);
      if ((format_.missing_from(content->analyses) & needed_) == 0) {
        example.vectors = stored_vectors(address, *content);
      }
    }
    if (suffice(example.vectors)) return true;

    if (is_saved && !is_in_its_file(example)) return false;
    describe_once(example);
    if (!suffice(example.vectors)) throw Error(About(to_string(address)), "holds no data");
    return true;
  }

 private:
  bool suffice(const Vectors& vectors) const {
    return (format_.missing_from(vectors) & needed_) == 0;
  }

  bool is_in_its_file(const Example& example) const {
    std::error_code ignored;
    const std::filesystem::path& path = example.address.path;
    if (!std::filesystem::is_regular_file(path, ignored)) return false;
    const auto content = stored_content(items_.snapshot().database(), path, monitor_);
    return (content ? content->hash : identity_hash(path, monitor_)) == example.hash;
  }

  // None unless the address is something that the collection has described.
  Vectors stored_vectors(const Address& address, const catalog::Content& content) {
    if (format_.level() == Level::frames) {
      if (address.region) return {};
      catalog::Database& database = items_.snapshot().database();
      const std::vector<Frame> frames = catalog::read_frames(database, content.id);
      Vectors vectors = vectors_of_frames(address, frames);
      if (!vectors.empty() || !is_moment(address)) return vectors;
      return vectors_of_moment(address, frames, format_.extractors().front().id, database,
                               content.id);
    }
    const auto rows = address.region ? items_.rows_at(address) : std::vector<RowId>{};
    if (rows.size() != 1) return {};
    const Segment::Row& row = items_.index().row(rows[0]);
    const Address tile = items_.address(row);
    if (items_.facts(row.file).content.id != content.id || tile.region != address.region ||
        std::abs(tile.time.value_or(0) - address.time.value_or(0)) > kTimeTolerance) {
      return {};
    }
    return format_.split(items_.index().vector(rows[0]), format_.missing_from(content.analyses));
  }

  void describe_once(Example& example) {
    auto& described = collection_.cache<DescribedExamples>();
    const std::string key = example.hash + to_string(example.address) + format_.key();
    std::unique_lock lock(described.mutex);
    if (const auto found = described.by_key.find(key); found != described.by_key.end()) {
      example.vectors = found->second.vectors;
      example.ground_size = found->second.ground_size;
      return;
    }
    lock.unlock();
    describe(example);
    lock.lock();
    if (described.by_key.size() >= DescribedExamples::kMost) described.by_key.clear();
    described.by_key[key] = example;
  }

  void describe(Example& example) {
    const Address& address = example.address;
    ExtractSettings settings = format_.settings();
    settings.tiles = format_.level() == Level::tiles;
    if (!settings.tiles && !address.region && !is_moment(address)) {
      const Record record =
          describe_in_worker(collection_, address.path, settings, collection_.threads(), monitor_);
      check_times(address, record.info);
      example.vectors = vectors_of_frames(address, record.frames);
      return;
    }
    auto region = collection_.workers().call(requests::DescribeRegion{address, settings}, monitor_);
    check_times(address, region.info);
    example.ground_size = ground_size_of(region.info);
    example.vectors = std::move(settings.tiles ? region.as_tile : region.as_picture);
  }

  Collection& collection_;
  Items& items_;
  const RowFormat& format_;
  ExtractorSet needed_;
  const Monitor& monitor_;
};

}  // namespace

std::vector<Example> resolve_examples(Collection& collection, Items& items,
                                      std::vector<Example> examples, ExtractorSet needed,
                                      const Monitor& monitor) {
  std::vector<Example> latest;
  std::set<std::string> seen;
  for (Example& example : std::views::reverse(examples)) {
    example.address.path = absolute_path(example.address.path);
    if (seen.insert(to_string(example.address)).second) latest.push_back(std::move(example));
  }
  std::ranges::reverse(latest);
  std::erase_if(latest, [](const Example& example) { return example.relevance == 0; });

  Resolver resolver(collection, items, needed, monitor);
  std::vector<Example> resolved;
  for (Example& example : latest) {
    if (resolver.resolve(example)) {
      resolved.push_back(std::move(example));
    } else {
      monitor.warn(fmt::format(
          "{}: is gone or has changed, and was marked under other features; its mark is not used",
          to_string(example.address)));
    }
  }
  return resolved;
}

}  // namespace quadrat
