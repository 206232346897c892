// compare_labellers() of semantic/train.h.

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "methods/labelling/training.h"
#include "operations/training/material.h"
#include "storage/catalog/labellers.h"

namespace quadrat::semantic {
namespace {

using catalog::ClassMark;
using catalog::MarkId;
using labelling::kFolds;
using labelling::Labeller;

// The fold of each mark that is tested.
using Folds = std::map<MarkId, std::size_t>;

struct Contender {
  StoredLabeller stored;
  catalog::LabellerEntry entry;
  std::vector<KeptMark> marks;  // those of its classes that have its kind of tiles, oldest first
  std::set<MarkId> ids;         // of those
};

Contender enlist(Collection& collection, const std::string& reference, const Monitor& monitor) {
  Contender contender{load_labeller(collection, reference)};
  const MarkReader reader(collection, contender.stored->tiles);
  reader.renew(monitor);
  const Session session = collection.read();
  for (const catalog::LabellerEntry& entry : catalog::read_labellers(session.database())) {
    if (entry.id == contender.stored.id) contender.entry = entry;
  }
  const Classes& classes = contender.stored->classes;
  for (const ClassMark& mark : catalog::read_class_marks(session.database())) {
    const auto known = std::ranges::find(classes, mark.class_id, &TileClass::id);
    if (known == classes.end()) continue;
    if (auto kept = reader.kept(session.database(), mark.id)) {
      contender.marks.push_back({{mark, static_cast<Label>(known - classes.begin())}, *kept});
      contender.ids.insert(mark.id);
    }
  }
  return contender;
}

bool can_judge(const Contender& contender, MarkId id) {
  return (contender.entry.is_of_marks || id > contender.entry.last_mark) &&
         contender.ids.contains(id);
}

// The marks in one block, of `side` pixels, share a fold. Each class is dealt round in turn.
Folds deal(const std::vector<Contender>& contenders, int side) {
  Folds folds;
  std::map<std::pair<catalog::ClassId, Address>, std::size_t> blocks;
  std::map<catalog::ClassId, std::size_t> dealt;
  for (const auto& [mark, tiles] : contenders.front().marks) {
    const MarkId id = mark.id;
    if (!std::ranges::all_of(contenders, [&](const auto& each) { return can_judge(each, id); })) {
      continue;
    }
    const Region region = mark.address.region.value_or(Region{});
    Address block = mark.address;
    block.path = mark.hash;
    block.region = {region.x / side, region.y / side, 1, 1};
    const auto [known, is_new] = blocks.try_emplace({mark.class_id, block});
    if (is_new) known->second = (mark.class_id + dealt[mark.class_id]++) % kFolds;
    folds[id] = known->second;
  }
  if (dealt.size() < 2) {
    throw UsageError(
        "a comparison needs marks of two classes that all these labellers give, and that none of "
        "them may have seen; mark some more tiles");
  }
  return folds;
}

// Whether every class keeps some marks to learn from, whichever fold is held out.
bool spreads_classes(const Contender& contender, const Folds& folds) {
  if (!contender.entry.is_of_marks) return true;
  std::map<Label, std::set<std::size_t>> folds_of_class;
  for (const auto& [mark, tiles] : contender.marks) {
    if (mark.id > contender.entry.last_mark) continue;
    folds_of_class[mark.label].insert(folds.contains(mark.id) ? folds.at(mark.id) : kFolds);
  }
  return std::ranges::all_of(folds_of_class, [](const auto& each) {
    return each.second.size() > 1 || each.second.contains(kFolds);
  });
}

// Marks that lie close together are alike, so blocks are as large as still spreads the classes.
Folds choose_folds(const std::vector<Contender>& contenders) {
  for (const int side : {384, 128}) {
    Folds folds = deal(contenders, side);
    const auto suits = [&](const Contender& each) { return spreads_classes(each, folds); };
    if (std::ranges::all_of(contenders, suits)) return folds;
  }
  return deal(contenders, 1);
}

// Calls `use` with each scene that the chosen marks make, and the number of its file.
void for_each_scene(const Contender& contender, const std::function<bool(MarkId)>& is_chosen,
                    const std::function<void(const LabelledScene&, std::size_t)>& use) {
  std::map<std::string, std::vector<KeptMark>> by_content;
  for (const KeptMark& kept : contender.marks) {
    if (is_chosen(kept.mark.id)) by_content[kept.mark.hash].push_back(kept);
  }
  for (std::size_t file = 0; const auto& [hash, marks] : by_content) {
    for (const auto& scene : scenes_of(marks, contender.stored->tiles.tile_size)) use(scene, file);
    ++file;
  }
}

// None if fewer than two classes are left to learn from.
std::optional<Labeller> train_again(const Contender& contender,
                                    const std::function<bool(MarkId)>& is_held_out, int threads,
                                    const Monitor& monitor) {
  labelling::TrainingSet set(contender.stored->classes.size());
  for_each_scene(
      contender, [&](MarkId id) { return id <= contender.entry.last_mark && !is_held_out(id); },
      [&](const LabelledScene& each, std::size_t file) { set.add(each.scene, each.truth, file); });
  if (std::ranges::count_if(set.given(), [](std::uint64_t tiles) { return tiles > 0; }) < 2)
    return {};
  const Monitor quiet{.should_stop = monitor.should_stop};
  return labelling::train(set, contender.stored->classes, contender.stored->tiles,
                          {.threads = threads}, quiet);
}

Comparison::Score score(const Contender& contender, const Folds& folds, int threads,
                        const Monitor& monitor) {
  const StoredLabeller& stored = contender.stored;
  const std::string reference = fmt::format("{}@{}", stored.name, stored.version);
  labelling::Confusion confusion{{stored->classes.size(), stored->classes.size()}};
  std::size_t tiles = 0;
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    monitor.progress("Testing " + reference, fold, kFolds);
    const auto is_held_out = [&](MarkId id) { return folds.contains(id) && folds.at(id) == fold; };
    std::optional<Labeller> again;
    if (contender.entry.is_of_marks) {
      again = train_again(contender, is_held_out, threads, monitor);
      if (!again) {
        throw UsageError(About(reference),
                         "too few of the marks that it learnt from are left to test it; each class "
                         "needs several");
      }
    }
    const Labeller& judge = again ? *again : *stored.labeller;
    for_each_scene(contender, is_held_out, [&](const LabelledScene& each, std::size_t) {
      const labelling::Layout layout = judge.label(each.scene, labelling::Context::none, threads);
      for (const std::uint32_t cell : each.scene.cells) {
        ++confusion.counts[each.truth[cell]][layout.at(cell)];
      }
      tiles += each.scene.cells.size();
    });
  }
  return {stored.name, stored.version, tiles, confusion.accuracy(), confusion.balanced_accuracy()};
}

}  // namespace

Comparison compare_labellers(Collection& collection, std::span<const std::string> references,
                             const Monitor& monitor) {
  if (references.size() < 2) throw UsageError(About("compare"), "needs at least two labellers");
  std::vector<Contender> contenders;
  for (const std::string& each : references)
    contenders.push_back(enlist(collection, each, monitor));
  const Folds folds = choose_folds(contenders);

  const bool trains_again =
      std::ranges::any_of(contenders, [](const Contender& each) { return each.entry.is_of_marks; });
  Comparison comparison{
      fmt::format("the same {}, {}, with each tile judged alone", count_of(folds.size(), "mark"),
                  trains_again ? "held out a quarter at a time" : "which none of them has seen")};
  for (const Contender& each : contenders) {
    comparison.scores.push_back(score(each, folds, collection.threads(), monitor));
  }
  return comparison;
}

}  // namespace quadrat::semantic
