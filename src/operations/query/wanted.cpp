#include "quadrat/semantic/wanted.h"

#include "base/text.h"
#include "operations/query/grid.h"
#include "operations/teaching/item_frames.h"
#include "quadrat/semantic/label.h"

namespace quadrat::semantic {
namespace {

using labelling::WantedShares;

labelling::Layout layout_in_file(Collection& collection, const Wanted& wanted,
                                 const Classes& classes, const Monitor& monitor) {
  const Cells grid = read_csv(collection, wanted.layout->path, wanted.encoding, monitor);
  try {
    return painted_layout(without_padding(grid), classes);
  } catch (const UsageError& error) {
    throw UsageError(About(wanted.layout->path), "{}", error.what());
  }
}

labelling::Layout layout_of_example(Collection& collection, const StoredLabeller& labeller,
                                    const Address& example, const Monitor& monitor) {
  const ItemFrames chosen(collection, {example}, monitor);
  labelling::Layout layout;
  label_files(collection, labeller, {&example.path, 1}, labelling::Context::full, monitor,
              [&](const LabelledFile& file) {
                if (!file.failure.empty())
                  throw Error(About(to_string(example)), "{}", file.failure);
                const std::vector<std::size_t> frames = chosen.frames_of(file.outline);
                if (frames.size() > 1) {
                  throw UsageError(About(to_string(example)), "name one moment, as in #t=12.5");
                }
                layout = file.layouts.at(frames.front());
              });
  if (layout.is_blank()) {
    throw Error(About(to_string(example)), "holds no whole tile of {} pixels",
                labeller->tiles.tile_size);
  }
  return layout;
}

WantedShares named_shares(const std::map<std::string, double>& percentages, const Classes& classes,
                          const Monitor& monitor) {
  WantedShares shares(classes.size());
  double total = 0;
  for (const auto& [name, percentage] : percentages) {
    std::optional<float>& share = shares[require_class(classes, name)];
    if (percentage < 0 || share)
      throw UsageError(About("shares"), "give {} one share, from 0 to 100", name);
    share = percentage / 100;
    total += percentage;
  }
  constexpr double kRounding = 1;
  if (total > 100 + kRounding)
    throw UsageError(About("shares"), "they add up to {:g}%, over 100%", total);
  if (total > 0 && total <= 1) {
    monitor.warn(fmt::format("shares are percentages, and these add up to only {:g}%", total));
  }
  return shares;
}

}  // namespace

Target resolve(Collection& collection, const Wanted& wanted, const StoredLabeller& labeller,
               const Monitor& monitor) {
  const Classes& classes = labeller->classes;
  if (wanted.grid) return {painted_layout(*wanted.grid, classes)};
  if (!wanted.shares.empty()) return {.shares = named_shares(wanted.shares, classes, monitor)};
  const Address& example = wanted.layout ? *wanted.layout : *wanted.shares_like;
  const std::string extension = fold_case(example.path.extension().native());
  if (wanted.layout && (extension == ".csv" || extension == ".tsv" || extension == ".txt")) {
    return {layout_in_file(collection, wanted, classes, monitor)};
  }
  labelling::Layout layout = layout_of_example(collection, labeller, example, monitor);
  if (wanted.layout) return {std::move(layout), {}, example};
  const std::vector<float> shares = layout.shares(classes.size());
  return {{}, {shares.begin(), shares.end()}, example};
}

}  // namespace quadrat::semantic
