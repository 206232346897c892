#include "operations/query/shards.h"

#include <algorithm>
#include <cstdlib>
#include <set>

#include "base/files.h"
#include "operations/query/query_json.h"
#include "protocol/requests/analysers.h"
#include "quadrat/search/search.h"
#include "records/json.h"
#include "storage/catalog/files.h"
#include "storage/catalog/settings.h"
#include "storage/index/row_format.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

class TemporaryFolder {
 public:
  TemporaryFolder() : path_(fs::temp_directory_path() / "quadrat-XXXXXX") {
    if (mkdtemp(path_.data()) == nullptr) throw_system_error(path_);
  }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// One call of search_shards().
class Coordinator {
 public:
  Coordinator(const Shards& shards, Query query, const Monitor& monitor)
      : shards_(shards), query_(std::move(query)), monitor_(monitor), scratch_(folder_.path()) {}

  Answer execute() {
    meet_shards();
    std::size_t gathered = 0;
    for (bool is_all = false;;) {
      Answer answer = search(scratch_, query_, monitor_);
      if (!answer.probe)
        throw UsageError("shards cannot be searched by a clip; give a moment of it");
      if (is_all || answer.probe->count <= gathered) return answer;
      query_.examples = answer.examples;
      gathered = answer.probe->count;
      is_all = gather(*answer.probe) < gathered;
    }
  }

 private:
  std::vector<Json> ask(Json request, std::size_t first, std::size_t last) const {
    request["query"] = query_;
    request["examples"] = query_.examples;
    std::vector<Json> replies;
    for (const Bytes& reply : shards_.ask(Json::to_cbor(request), first, last)) {
      replies.push_back(Json::from_cbor(reply));
    }
    if (replies.size() != last - first) throw Error("a shard did not answer");
    return replies;
  }

  // Takes their settings, and the stored vectors of the examples, which may be on no drive here.
  void meet_shards() {
    const std::vector<Json> replies = ask(Json::object(), 0, shards_.count);
    settings_ = replies.front().at("settings");
    std::size_t number = 0;
    for (const Json& reply : replies) {
      if (reply.at("number") != ++number || reply.at("count") != shards_.count) {
        throw Error("{}: is not shard {} of {}", reply.at("folder").get<std::string>(), number,
                    shards_.count);
      }
      if (!analyse_alike(reply.at("settings"), settings_)) {
        throw Error("the shards were indexed with different settings: {} and {}", dump(settings_),
                    dump(reply.at("settings")));
      }
      for (const Example stored : reply.at("examples")) {
        for (Example& example : query_.examples) {
          if (to_string(example.address) != to_string(stored.address)) continue;
          example = {example.address, example.relevance, stored.hash, stored.ground_size,
                     stored.vectors};
        }
      }
    }
    Session session = scratch_.write();
    catalog::write_settings(session.database(), {settings_});
    session.commit();
  }

  // Copies at least the probe's rows into the scratch collection, and returns how many it was
  // offered.
  std::size_t gather(const Probe& probe) {
    const auto weights = probe.metric.weights();
    const auto rows = probe.metric.rows();
    Json request{{"point", pack(probe.point)},
                 {"weights", pack(std::vector(weights.begin(), weights.end()))},
                 {"rows", pack(std::vector(rows.begin(), rows.end()))},
                 {"needed", probe.extractors},
                 {"count", probe.count},
                 {"radius", probe.within}};
    // In waves that grow fourfold, each within the radius that the ones before have left: the rows
    // sent then grow with the logarithm of the number of shards.
    std::vector<double> dist2;
    for (std::size_t first = 0; first < shards_.count;) {
      const std::size_t last = std::min(shards_.count, std::max<std::size_t>(1, 4 * first));
      Session session = scratch_.write();
      for (const Json& reply : ask(request, std::exchange(first, last), last)) {
        for (const Json& file : reply.at("files")) store(session.database(), file);
        for (const double distance : reply.at("dist2")) dist2.push_back(distance);
        for (const std::string warning : reply.at("warnings")) {
          if (warned_.insert(warning).second) monitor_.warn("in a shard: " + warning);
        }
      }
      session.commit();
      std::ranges::sort(dist2);
      if (dist2.size() >= probe.count) request["radius"] = dist2[probe.count - 1];
    }
    return dist2.size();
  }

  // Under its path for a hash, since copies of one file may come with different rows.
  static void store(catalog::Database& database, const Json& file) {
    const Record record{file.at("info"), file.at("frames"), file.at("tiles")};
    const auto id = catalog::write_content(database, file.at("path"), record.info);
    catalog::write_frames(database, id, record.frames);
    for (int i = 0; i < std::ssize(record.frames); ++i) {
      catalog::write_vectors(database, id, i, record.frames[i].vectors);
    }
    for (const TileRun& run : record.tiles) catalog::write_tile_run(database, id, run);
    for (const auto& [frame, packed] : file.at("moments").get<std::map<int, PackedMoments>>()) {
      catalog::write_moments(database, id, frame, "", packed);
    }
    for (const std::string extractor : file.at("extractors")) {
      catalog::set_state(database, id, {extractor, extractor});
    }
    catalog::write_file(database,
                        {.path = file.at("path"), .date = file.at("date"), .content = id});
  }

  const Shards& shards_;
  Query query_;
  const Monitor& monitor_;
  TemporaryFolder folder_;
  Collection scratch_;
  ExtractSettings settings_;
  std::set<std::string> warned_;
};

}  // namespace

Answer search_shards(const Shards& shards, Query query, const Monitor& monitor) {
  if (shards.count == 0) throw UsageError("there are no shards");
  if (query.first_layer_only || query.keep || query.among) {
    throw UsageError("layer, keep and among work on one collection, not on shards");
  }
  for (Example& example : query.examples)
    example.address.path = absolute_path(example.address.path);
  const bool lists_survivors = query.within.has_value();
  Answer answer = Coordinator(shards, std::move(query), monitor).execute();
  if (lists_survivors) answer.survivors.reset();  // the scratch collection saw only the nearest
  return answer;
}

}  // namespace quadrat
