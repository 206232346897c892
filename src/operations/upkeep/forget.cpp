#include "quadrat/indexing/forget.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "operations/pipeline/companions.h"
#include "operations/pipeline/roots.h"
#include "operations/pipeline/setup.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/files.h"
#include "storage/catalog/forgetting.h"
#include "storage/catalog/marks.h"
#include "storage/catalog/stored_searches.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// Many files, or most of a collection that is more than a trial.
bool is_much(std::size_t files, std::size_t all) {
  return files >= kManyFiles || (files >= 10 && 2 * files > all);
}

// What one call is to erase.
struct Erasure {
  catalog::IsForgotten is_forgotten;
  bool takes_marks = false;
  std::vector<std::string> inner_roots;  // that go too, although they were not named
};

catalog::ErasedMarks erase_marks(catalog::Database& database, const Erasure& erasure) {
  if (!erasure.takes_marks) return {};
  catalog::ErasedMarks erased = catalog::forget_marks(database, erasure.is_forgotten);
  erased.all += catalog::forget_examples(database, erasure.is_forgotten);
  return erased;
}

// A refusal throws, which undoes the transaction in which the marks were erased.
ForgetReport count_and_announce(catalog::Database& database, const Erasure& erasure,
                                const catalog::ErasedMarks& marks, const Monitor& monitor) {
  const std::vector<catalog::File> files = catalog::files_under(database, "/");
  ForgetReport report{.marks = marks.all};
  report.files = std::ranges::count_if(files, erasure.is_forgotten, &catalog::File::path);
  const auto& roots = erasure.inner_roots;
  if (report.marks == 0 && roots.empty() && !is_much(report.files, files.size())) return report;

  std::string loss = fmt::format("this erases {} of the collection's {}",
                                 fmt::group_digits(report.files), count_of(files.size(), "file"));
  if (report.marks > 0) loss += " and " + count_of(report.marks, "mark");
  if (marks.of_deleted_classes > 0) {
    loss += fmt::format(" ({} of a deleted class)", fmt::group_digits(marks.of_deleted_classes));
  }
  if (!roots.empty()) {
    loss += fmt::format(", with the root {}{} (--only-root keeps the roots inside)", roots.front(),
                        roots.size() > 1 ? " and " + count_of(roots.size() - 1, "other") : "");
  }
  monitor.announce_loss(loss);
  return report;
}

ForgetReport erase(Collection& collection, const std::vector<fs::path>& paths,
                   Erasure (*plan)(catalog::Database&, const Paths&), const Monitor& monitor) {
  if (paths.empty()) throw UsageError("name a folder or a file to forget");
  collection.require_exists();
  Paths tops;
  for (const fs::path& path : paths) tops.insert(absolute_path(path));
  const Lock lock = lock_files(collection, monitor);
  ForgetReport report;
  {
    Session session = collection.write(&monitor);
    catalog::Database& database = session.database();
    const Erasure erasure = plan(database, tops);
    report = count_and_announce(database, erasure, erase_marks(database, erasure), monitor);
    for (const std::string& top : tops) {
      catalog::remove_root(database, top);
      catalog::erase_paths(database, top, erasure.is_forgotten);
    }
    pair_companions(database);
    catalog::prune_contents(database);
    session.commit();
  }
  update_all_segments(collection, Upkeep::purge, monitor);
  if (!collection.checkpoint(monitor)) {
    monitor.warn(
        "another program is reading the collection; run `quadrat check` later, to "
        "overwrite the space that these files took");
  }
  return report;
}

Erasure everything_under(catalog::Database& database, const Paths& tops) {
  for (const std::string& top : tops) {
    if (!catalog::knows_path_under(database, top) && !catalog::has_marks_under(database, top) &&
        !catalog::has_example_under(database, top)) {
      throw Error(About(top), "is not in the collection");
    }
  }
  Erasure erasure{[tops](const std::string& path) { return is_within_any(path, tops); }, true};
  for (std::string& root : catalog::read_named_roots(database)) {
    if (tops.contains(root) || !is_within_any(root, tops)) continue;
    erasure.inner_roots.push_back(std::move(root));
  }
  return erasure;
}

Erasure only_the_roots(catalog::Database& database, const Paths& tops) {
  const std::vector<std::string> named = catalog::read_named_roots(database);
  Paths others(named.begin(), named.end());
  for (const std::string& top : tops) {
    if (others.erase(top) == 0)
      throw UsageError(About(top), "is not a root; `quadrat info` lists them");
  }
  return {[tops, others](const std::string& path) {
    return is_within_any(path, tops) && !is_within_any(path, others);
  }};
}

}  // namespace

ForgetReport forget(Collection& collection, const std::vector<fs::path>& paths,
                    const Monitor& monitor) {
  return erase(collection, paths, everything_under, monitor);
}

ForgetReport drop_roots(Collection& collection, const std::vector<fs::path>& paths,
                        const Monitor& monitor) {
  return erase(collection, paths, only_the_roots, monitor);
}

}  // namespace quadrat
