#include "quadrat/indexing/index.h"
#include "quadrat/search/sheet.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/labellers.h"
#include "quadrat/semantic/marks.h"
#include "quadrat/semantic/search.h"
#include "quadrat/semantic/sort.h"
#include "quadrat/semantic/suggest.h"
#include "quadrat/semantic/train.h"
#include "quadrat/semantic/wanted.h"

using namespace quadrat;

int main() {
  Collection scenes("collection");
  const Monitor monitor;
  index(scenes, {.paths = {"scenes"}, .tiles = true});
  const std::vector<Address> items{parse_address("a.tif#xywh=0,0,64,64")};
  semantic::define_class(scenes, "water", 0x0000FF);
  semantic::mark(scenes, items, "water", monitor);
  semantic::cells_of(items[0], TileGrid({640, 640}, 64));
  const auto teaching = semantic::read_teaching(scenes);
  fmt::println("{} {}", teaching.classes[0].name, to_string(teaching.marks[0].address));
  semantic::unmark(scenes, items);
  semantic::rename_class(scenes, "water", "sea");
  semantic::delete_class(scenes, "sea");

  semantic::check_labeller_name("ground");
  const semantic::TrainOptions options{.sources = {.polygons = "areas.geojson", .marks = true},
                                       .name = "ground"};
  const auto trained = semantic::train(scenes, options, monitor);
  semantic::save_labeller(scenes, "copy", *trained.labeller);
  semantic::export_labeller(scenes, "copy", "copy.labeller");
  semantic::import_labeller(scenes, "again", "copy.labeller");
  semantic::use_labeller(scenes, "again");
  semantic::delete_labeller(scenes, semantic::list_labellers(scenes)[0].name);
  const auto labeller = semantic::load_labeller(scenes);

  const semantic::Suggestion suggestion = semantic::suggest(scenes, items, 5, monitor)[0];
  fmt::println("{} {}", to_string(suggestion.tile), suggestion.labels[0].first);
  semantic::label_files(scenes, labeller, std::vector{items[0].path}, {}, monitor,
                        [](const semantic::LabelledFile& file) {
                          fmt::println("{} {} {}", file.outline.path.string(), file.layouts.size(),
                                       file.failure);
                        });
  semantic::label_new_files(scenes, monitor);

  const auto sorter = semantic::train_sorter(scenes, {.folders = {"examples"}}, monitor);
  semantic::sort_files(
      scenes, sorter, std::vector{items[0].path}, monitor,
      [](const semantic::SortedFile& file) { fmt::println("{}", file.frames[0].confidence); });

  const semantic::Wanted wanted{.shares = {{"sea", 50}}};
  if (wanted.count() == 1) semantic::resolve(scenes, wanted, labeller, monitor);
  write_sheet(scenes, semantic::search(scenes, wanted, Query{.k = 5}, monitor), "sheet.jpg");
}
