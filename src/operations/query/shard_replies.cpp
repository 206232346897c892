// What a shard answers. Requests and replies are CBOR.

#include <algorithm>

#include "operations/query/examples.h"
#include "operations/query/moments.h"
#include "operations/query/query_json.h"
#include "operations/query/scope.h"
#include "operations/query/shards.h"
#include "records/json.h"
#include "records/moments.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

using RowsByFile = std::map<catalog::FileId, std::vector<RowId>>;

// Its settings, and the examples whose files it holds, filled in.
Json introduce(Collection& shard, Items& items, const Query& query, const Monitor& monitor) {
  catalog::Database& database = items.snapshot().database();
  const RowFormat& format = items.index().format;
  if (catalog::is_unfinished(database)) {
    throw Error(About(shard.folder()), "its indexing has not finished");
  }
  const auto [number, count] = catalog::read_settings(database).shard;
  Json examples = Json::array();
  for (const Example& example : query.examples) {
    const auto file = catalog::find_file(database, example.address.path.string());
    if (!file || format.dim() == 0) continue;
    const ExtractorSet held =
        ~format.missing_from(catalog::read_analyses(database, file->content)) &
        format.missing_from(Vectors{});
    for (const Example& resolved : resolve_examples(shard, items, {example}, held, monitor)) {
      examples.push_back(resolved);
    }
  }
  return {{"folder", shard.folder().string()},
          {"number", number},
          {"count", count},
          {"settings", format.settings()},
          {"examples", examples}};
}

// Folding a hit in a video looks at the same cell of the key frames around it.
std::vector<RowId> with_other_frames(std::vector<RowId> rows, Items& items) {
  std::set<int> cells;
  for (const RowId row : rows) cells.insert(items.index().row(row).cell);
  const catalog::FileId file = items.index().row(rows.front()).file;
  for (int frame = 0; frame < std::ssize(items.facts(file).frames); ++frame) {
    for (const int cell : cells) {
      if (const auto row = items.index().find({file, frame, cell})) rows.push_back(*row);
    }
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

// A file's record, cut down to some rows, with the moments of those that are `opened`.
Json excerpt(catalog::FileId id, const std::vector<RowId>& rows, std::span<const RowId> opened,
             Items& items) {
  const SearchIndex& index = items.index();
  const auto& [file, content, times] = items.facts(id);
  const ExtractorSet missing = index.format.missing_from(content.analyses);
  std::vector<Frame> frames = times.empty() ? std::vector<Frame>(1) : times;
  std::vector<TileRun> tiles;
  std::map<int, PackedMoments> moments;
  std::vector<std::string> extractors;
  for (const auto& [id, values] :
       index.format.split(std::vector<float>(index.format.dim()), missing))
    extractors.push_back(id);
  for (const RowId row : rows) {
    const auto [same_file, frame, cell] = index.row(row);
    Vectors vectors = index.format.split(index.vector(row), missing);
    if (std::ranges::binary_search(opened, row)) {
      if (auto packed = packed_moments(items, row)) moments[frame] = std::move(*packed);
    }
    if (cell < 0) {
      frames.at(frame).vectors = std::move(vectors);
      continue;
    }
    for (auto& [extractor, vector] : vectors) {
      tiles.push_back({frame, extractor, {static_cast<std::uint32_t>(cell)}, std::move(vector)});
    }
  }
  return {{"path", file.path},  {"date", file.date},    {"extractors", extractors},
          {"moments", moments}, {"info", content.info}, {"frames", frames},
          {"tiles", tiles}};
}

Json nearest_rows(Collection& shard, Items& items, const Query& query, const Json& request,
                  const Monitor& monitor) {
  const auto weights = unpack<double>(request.at("weights"));
  const auto metric = knn::Metric::low_rank(weights, unpack<double>(request.at("rows")));
  const auto point = unpack<float>(request.at("point"));
  Json warnings = Json::array();
  Monitor collecting = monitor;
  collecting.on_warning = [&](const std::string& message) { warnings.push_back(message); };
  const Selection selection =
      scope_of(shard, query, query.examples, request.at("needed"), items, collecting);

  NearestSearch search{items, selection, point, metric, monitor};
  search.within = request.at("radius");
  Pass pass;
  std::vector<double> distances;
  RowsByFile rows_by_file;
  const std::vector<Candidate> nearest = search.run(request.at("count"), pass);
  for (const Candidate& candidate : nearest) {
    distances.push_back(candidate.dist2);
    rows_by_file[items.index().row(candidate.row).file].push_back(candidate.row);
  }
  const std::vector<RowId> opened = stretches_near(search, nearest);
  Json files = Json::array();
  for (const auto& [file, rows] : rows_by_file) {
    files.push_back(excerpt(file, with_other_frames(rows, items), opened, items));
  }
  return {{"dist2", distances}, {"files", files}, {"warnings", warnings}};
}

}  // namespace

Bytes answer_as_shard(Collection& shard, const Bytes& request, const Monitor& monitor) {
  const Json json = Json::from_cbor(request);
  Query query = json.at("query");
  json.at("examples").get_to(query.examples);
  const Snapshot snapshot =
      take_snapshot(shard, query.tiles ? Level::tiles : Level::frames, monitor);
  Items items(snapshot);
  return Json::to_cbor(json.contains("point") ? nearest_rows(shard, items, query, json, monitor)
                                              : introduce(shard, items, query, monitor));
}

}  // namespace quadrat
