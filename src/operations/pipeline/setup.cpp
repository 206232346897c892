#include "operations/pipeline/setup.h"

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "operations/analysis/models.h"
#include "operations/analysis/progress.h"
#include "operations/pipeline/remembered.h"
#include "protocol/requests/analysers.h"
#include "storage/catalog/extras.h"
#include "storage/catalog/settings.h"
#include "storage/sources/scan.h"

namespace quadrat {
namespace {

void announce_new_shard(catalog::Database& database, const catalog::Shard& shard,
                        const Monitor& monitor) {
  const std::vector<catalog::File> files = catalog::files_under(database, "/");
  const std::size_t leaving = std::ranges::count_if(
      files, [&](const catalog::File& file) { return !is_in_shard(file.path, shard); });
  if (leaving == 0) return;
  monitor.announce_loss(fmt::format(
      "making this collection shard {}/{} removes {} of its {}, and later runs will keep to that "
      "share",
      shard.number, shard.count, fmt::group_digits(leaving), count_of(files.size(), "file")));
}

// Throws if an analyser cannot work with the settings.
void announce_dropped_analyses(catalog::Database& database, const ExtractSettings& settings,
                               const Monitor& monitor) {
  const std::vector<Analyser> wanted = analysers_for(settings, catalog::read_extras(database));
  for (const AnalysisProgress& analysis : read_progress(database).analyses) {
    const bool stays = std::ranges::count(wanted, analysis.name, &Analyser::name) > 0;
    if (stays || analysis.done < kManyFiles) continue;
    monitor.announce_loss(fmt::format("this erases the analysis '{}' of {}", analysis.name,
                                      count_of(analysis.done, "file")));
  }
}

// Follows roots that have moved and left a link, and notes those that the scan will not see.
void survey_roots(catalog::Database& database, Setup& setup) {
  for (const std::string& root : catalog::read_roots(database)) {
    if (!is_within_any(root, setup.roots)) continue;
    if (seems_unmounted(database, root)) {
      setup.unmounted.insert(root);
    } else if (const std::string now = absolute_path(root);
               now != root && setup.roots.contains(root)) {
      catalog::add_root(database, now, /*is_named=*/true);
      setup.roots.insert(now);
    }
  }
}

Setup settle(catalog::Database& database, const IndexOptions& options,
             const std::optional<std::string>& model, const Monitor& monitor) {
  const catalog::Settings before = catalog::read_settings(database);
  Setup setup{.settings = with_options(before, options),
              .is_resumed = catalog::is_unfinished(database),
              .last_file = catalog::last_file(database),
              .last_removal = catalog::last_removal(database)};
  catalog::Settings& settings = setup.settings;
  if (model) settings.extract.model = *model;
  const bool has_other_extras =
      options.landmarks && catalog::set_extra(database, kLandmarks, *options.landmarks);
  announce_dropped_analyses(database, settings.extract, monitor);

  for (const std::filesystem::path& path : options.paths) {
    const std::string root = root_named(database, path);
    catalog::add_root(database, root, /*is_named=*/true);
    setup.roots.insert(root);
  }
  // New settings apply to the whole collection, or its parts could not be compared.
  if (setup.roots.empty() || has_other_extras || settings.extract != before.extract ||
      settings.shard != before.shard) {
    for (const std::string& root : catalog::read_roots(database)) setup.roots.insert(root);
  }
  survey_roots(database, setup);
  if (setup.roots.empty()) throw UsageError("name a folder or a file to index");
  if (settings.shard != before.shard) announce_new_shard(database, settings.shard, monitor);
  return setup;
}

}  // namespace

void set_unfinished(catalog::Database& database, const Setup& setup, bool unfinished) {
  for (const std::string& root : catalog::read_roots(database)) {
    if (is_within_any(root, setup.roots) && !is_within_any(root, setup.unmounted)) {
      catalog::set_unfinished(database, root, unfinished);
    }
  }
}

Setup set_up(Collection& collection, const IndexOptions& options, const Monitor& monitor) {
  std::optional<std::string> model;
  if (options.model) {
    // Not committed: a mistake should show before a long download.
    settle(collection.write(&monitor).database(), options, model, monitor);
    model = set_up_model(collection, *options.model, monitor);
  } else {
    model = renewed_model(collection, collection.settings().extract.model, monitor);
  }
  const std::vector<std::string> excludes = collection.settings().excludes;
  for (const std::string& glob : options.unexclude) {
    if (std::ranges::count(excludes, normal_glob(glob)) > 0) continue;
    monitor.warn(fmt::format("'{}' is not one of the collection's exclusions", glob));
  }
  Session session = collection.write(&monitor);
  catalog::Database& database = session.database();
  Setup setup = settle(database, options, model, monitor);
  std::vector<std::string> wanted;
  std::ranges::transform(analysers_for(setup.settings.extract, catalog::read_extras(database)),
                         std::back_inserter(wanted), &Analyser::name);
  setup.has_dropped_analyses = catalog::keep_only_analyses(database, wanted);
  catalog::write_settings(database, setup.settings);
  set_unfinished(database, setup, true);
  session.commit();
  return setup;
}

}  // namespace quadrat
