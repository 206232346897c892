#include "quadrat/search/search.h"

#include "quadrat/collection/summary.h"
#include "quadrat/search/duplicates.h"
#include "quadrat/search/export.h"
#include "quadrat/search/groups.h"
#include "quadrat/search/listing.h"
#include "quadrat/search/query.h"
#include "quadrat/search/saved_searches.h"
#include "quadrat/search/sheet.h"
#include "quadrat/search/shots.h"
#include "quadrat/search/vectors.h"

using namespace quadrat;

int main() {
  Collection photos("collection");
  const Monitor monitor;
  const Address item = parse_address("a.jpg");
  const Filter filter{.under = {"photos"}, .kind = Kind::picture, .name = "beach"};
  Query query{.examples = {{item}, Example{parse_address("b.jpg"), -1}},
              .text = {"a beach"},
              .k = 5,
              .weights = {{"colour", 0}},
              .filter = filter,
              .per_file = 1};
  validate(query);
  const Answer answer = search(photos, query, monitor);
  const Hit& hit = answer.hits[0];
  fmt::println("{} {} {}", hit.distance, to_string(hit.address), summarise(photos).files);
  write_sheet(photos, answer, "sheet.jpg", monitor);

  save_search(photos, "beach", query, answer, /*replace=*/true);
  recall_marks(photos, "beach", query.examples);
  extend_search(photos, "beach", load_search(photos, "beach").query, answer);
  delete_search(photos, saved_searches(photos)[0].name);

  const Listing listing = list_files(photos, {.filter = filter, .order = Order::path, .limit = 9});
  fmt::println("{} {} {}", listing.total, listing.entries[0].file.path,
               listing.entries[0].info.size.width);
  list_named_files(photos, std::vector{item});

  const std::vector<DuplicateGroup> groups = find_duplicates(photos, filter, monitor);
  const Copy& best = groups[0].copies[0];
  fmt::println("{} {} {}", best.path.string(), best.bytes, groups[0].reason);
  write_sheet(photos, groups, "copies.jpg", monitor);

  write_sheet(photos, find_groups(photos, filter), "groups.jpg", monitor);
  find_shots(photos, "a.mp4", "storyboard.jpg", monitor);
  export_item(photos, item, "small.jpg", 100, monitor);
  const ItemVectors vectors = read_vectors(photos, Level::frames, filter, monitor);
  fmt::println("{} {} {}", vectors.items.size(), vectors.blocks[0].size, vectors.values[0]);
}
