#include "operations/query/label_clauses.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "methods/labelling/labeller.h"
#include "methods/labelling/share_table.h"
#include "operations/query/grid.h"
#include "operations/query/whereabouts.h"
#include "operations/teaching/csv.h"
#include "quadrat/semantic/label.h"
#include "records/frame_times.h"

namespace quadrat::semantic {
namespace {

using By = LabelClause::By;
using labelling::Layout;
using labelling::WantedShares;

bool is_grid_file(const LabelClause& clause) {
  const std::string extension = fold_case(clause.source->address.path.extension().native());
  return clause.by == By::layout &&
         (extension == ".csv" || extension == ".tsv" || extension == ".txt");
}

Cells grid_in_file(const LabelClause& clause, Collection& collection, const Classes& classes,
                   const Monitor& monitor) {
  const std::filesystem::path& path = clause.source->address.path;
  Cells grid = read_csv(collection, path, clause.encoding, monitor);
  try {
    grid = without_padding(std::move(grid));
    painted_layout(grid, classes);  // while an error can name the file
    return grid;
  } catch (const UsageError& error) {
    throw UsageError(About(path), "{}", error.what());
  }
}

Layout layout_of(const Address& example, Collection& collection, const StoredLabeller& labeller,
                 const Monitor& monitor) {
  const About about(to_string(example));
  if (example.region) throw UsageError(about, "name the whole picture");
  Layout layout;
  peek_labels(collection, labeller, {&example.path, 1}, monitor, [&](const LabelledFile& file) {
    if (!file.failure.empty()) throw Error(about, "{}", file.failure);
    check_times(example, file.outline.info);
    const auto [first, end] = frames_at(file.outline.frames, example);
    if (end > first + 1 && file.outline.info.kind == Kind::video) {
      throw UsageError(about, "name one moment, as in #t=12.5");
    }
    layout = file.layouts.at(first);
  });
  if (layout.is_blank()) {
    throw Error(about, "holds no whole tile of {} pixels", labeller->tiles.tile_size);
  }
  return layout;
}

void note(Layout layout, const Classes& classes, LabelClause& clause) {
  if (clause.by == By::layout) {
    clause.seen = {{}, layout.columns, layout.rows, std::move(layout.labels)};
    std::ranges::transform(classes, std::back_inserter(clause.seen->classes), &TileClass::name);
    return;
  }
  const std::vector<float> shares = layout.shares(classes.size());
  clause.shares.clear();
  for (std::size_t i = 0; i < classes.size(); ++i) {
    clause.shares[classes[i].name] = 100.0 * shares[i];
  }
}

// A class that the labeller no longer has becomes "don't care".
Layout seen_layout(const LabelClause::Seen& seen, const Classes& classes) {
  std::vector<Label> today(labelling::kNoLabel + 1, labelling::kNoLabel);
  for (std::size_t i = 0; i < std::min(seen.classes.size(), labelling::kMostClasses); ++i) {
    today[i] = find_class(classes, seen.classes[i]).value_or(labelling::kNoLabel);
  }
  if (std::min(seen.columns, seen.rows) < 1 ||
      seen.labels.size() != Layout::kRanks * seen.columns * seen.rows) {
    throw UsageError(About("layout"), "is damaged");
  }
  Layout layout(seen.columns, seen.rows);
  for (std::size_t i = 0; i < layout.labels.size(); ++i) {
    if (today[seen.labels[i % layout.cells()]] == labelling::kNoLabel) continue;
    layout.labels[i] = today[seen.labels[i]];
  }
  if (layout.is_blank()) throw UsageError(About("layout"), "has none of the labeller's classes");
  return layout;
}

WantedShares seen_shares(const std::map<std::string, double>& percentages, const Classes& classes) {
  WantedShares shares(classes.size());
  for (const auto& [name, percentage] : percentages) {
    if (const auto label = find_class(classes, name)) shares[*label] = percentage / 100;
  }
  if (shares == WantedShares(classes.size())) {
    throw UsageError(About("shares"), "name none of the labeller's classes");
  }
  return shares;
}

WantedShares named_shares(const std::map<std::string, double>& percentages, const Classes& classes,
                          const Monitor& monitor) {
  WantedShares shares(classes.size());
  double total = 0;
  for (const auto& [name, percentage] : percentages) {
    std::optional<float>& share = shares[require_class(classes, name)];
    if (percentage < 0 || share) {
      throw UsageError(About("shares"), "give {} one share, from 0 to 100", name);
    }
    share = percentage / 100;
    total += percentage;
  }
  constexpr double kRounding = 1;
  if (total > 100 + kRounding) {
    throw UsageError(About("shares"), "they add up to {:g}%, over 100%", total);
  }
  if (total > 0 && total <= 1) {
    monitor.warn(fmt::format("shares are percentages, and these add up to only {:g}%", total));
  }
  return shares;
}

}  // namespace

void fill_in(LabelClause& clause, Collection& collection, const StoredLabeller& labeller,
             const Monitor& monitor) {
  if (!clause.source) return;
  Example& source = *clause.source;
  source.address.path = absolute_path(source.address.path);
  if (source.hash.empty() && is_grid_file(clause)) {
    clause = {.grid = grid_in_file(clause, collection, labeller.classes(), monitor)};
    return;
  }

  const bool was_seen = !clause.needs_its_file();
  {
    const Session session = collection.read();
    Presences presences(session.database());
    (was_seen ? locate : locate_anew)(source, session.database(), presences, monitor);
  }
  std::error_code ignored;
  const bool is_replaced =
      source.presence != Presence::here && std::filesystem::exists(source.address.path, ignored);
  try {
    if (is_replaced || (source.presence != Presence::here && source.content == 0)) {
      throw Error(About(to_string(source.address)), "is gone or has changed");
    }
    note(layout_of(source.address, collection, labeller, monitor), labeller.classes(), clause);
  } catch (const Error&) {
    if (!was_seen) throw;
  }
}

Target target_of(const LabelClause& clause, const Classes& classes, const Monitor& monitor) {
  Target target;
  if (clause.source) target.example = clause.source->address;
  if (clause.by == By::layout) {
    target.layout =
        clause.seen ? seen_layout(*clause.seen, classes) : painted_layout(clause.grid, classes);
  } else {
    target.shares = clause.source ? seen_shares(clause.shares, classes)
                                  : named_shares(clause.shares, classes, monitor);
  }
  return target;
}

}  // namespace quadrat::semantic
