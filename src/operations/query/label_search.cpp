#include "quadrat/semantic/search.h"

#include <algorithm>

#include "methods/labelling/layout_matcher.h"
#include "operations/query/label_index.h"
#include "operations/query/scope.h"
#include "quadrat/search/search.h"
#include "quadrat/semantic/label.h"
#include "storage/catalog/database.h"

namespace quadrat::semantic {
namespace {

using labelling::Match;
using Allowed = std::function<bool(std::size_t entry)>;

std::vector<Match> by_layout(const LabelIndex& index, labelling::Layout query,
                             const Allowed& allowed, std::size_t count) {
  labelling::LayoutMatcher matcher(std::move(query));
  std::vector<Match> matches;
  for (std::size_t i = 0; i < index.entries.size(); ++i) {
    if (!allowed(i)) continue;
    const LabelIndex::Entry& entry = index.entries[i];
    matches.push_back({1 - matcher.similarity(entry.columns, entry.rows, entry.labels), i});
  }
  count = std::min(count, matches.size());
  std::partial_sort(matches.begin(), matches.begin() + count, matches.end());
  matches.resize(count);
  return matches;
}

void validate(const Wanted& wanted, const Query& query) {
  if (wanted.count() != 1 || !query.examples.empty()) {
    throw UsageError("search by one of examples, a layout or shares");
  }
  if (query.tiles || query.keep || query.first_layer_only || !query.weights.empty()) {
    throw UsageError("tiles, keep, layer and weight do not apply to a layout or to shares");
  }
  quadrat::validate(query);
}

}  // namespace

Answer search(Collection& collection, const Wanted& wanted, const Query& query,
              const Monitor& monitor) {
  validate(wanted, query);
  const StoredLabeller labeller = load_labeller(collection);
  const Target target = resolve(collection, wanted, labeller, monitor);
  Answer answer;
  if (target.example) answer.examples = {{*target.example}};

  std::optional<Snapshot> snapshot = take_snapshot(collection, Level::frames, monitor);
  auto index = label_index(collection, *snapshot, labeller, monitor);
  if (!index->is_complete) {
    snapshot.reset();
    label_new_files(collection, monitor);
    snapshot.emplace(take_snapshot(collection, Level::frames, monitor));
    index = label_index(collection, *snapshot, labeller, monitor);
  }
  answer.last_content = snapshot->database().integer("SELECT max(id) FROM contents");
  Items items(*snapshot);
  const Selection selection = scope_of(collection, query, answer.examples, 0, items, monitor);
  const Allowed allowed = [&](std::size_t i) { return selection.allows(index->entries[i].row); };
  const std::size_t count = query.per_file ? index->entries.size() : query.k;

  std::map<catalog::FileId, int> taken;
  for (const auto [distance, i] : target.layout
                                      ? by_layout(*index, *target.layout, allowed, count)
                                      : index->shares.nearest(target.shares, count, allowed)) {
    if (std::ssize(answer.hits) == query.k || distance > query.within.value_or(distance)) break;
    const RowId row = index->entries[i].row;
    if (++taken[snapshot->index->row(row).file] > query.per_file.value_or(query.k)) continue;
    Hit& hit = answer.hits.emplace_back(items.hit({row}));
    hit.distance = distance;
    hit.score = 1 - hit.distance;
  }
  return answer;
}

}  // namespace quadrat::semantic
