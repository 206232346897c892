#include "quadrat/indexing/index.h"

#include <algorithm>
#include <set>

#include "quadrat/base/text.h"
#include "quadrat/catalog/settings.h"
#include "quadrat/collection/models.h"
#include "quadrat/collection/outputs.h"
#include "quadrat/collection/roots.h"
#include "quadrat/collection/segment_upkeep.h"
#include "quadrat/indexing/companions.h"
#include "quadrat/indexing/recorder.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

bool is_within_any(std::string_view path, const Paths& folders) {
  return !nearest_above(path, folders).empty();
}

std::string normal_glob(std::string glob) {
  if (glob.starts_with('/') || glob.starts_with("~/") || glob.starts_with("../")) {
    return absolute_path(glob);
  }
  if (glob.starts_with("./")) glob.erase(0, 2);
  while (glob.size() > 1 && glob.ends_with('/')) glob.pop_back();
  return glob;
}

catalog::Settings with_options(catalog::Settings settings, const IndexOptions& options) {
  ExtractSettings& extract = settings.extract;
  extract.tiles = options.tiles.value_or(extract.tiles || options.tile_size);
  extract.tile_size = options.tile_size.value_or(extract.tile_size);
  extract.bands = options.bands.value_or(extract.bands);
  extract.range = options.range.value_or(extract.range);
  if (extract.bands.size() == 2 || extract.bands.size() > 3 ||
      std::ranges::any_of(extract.bands, [](int band) { return band < 1; })) {
    throw UsageError("bands: give one band, or three for red, green and blue, counting from 1");
  }
  if (!extract.range.empty() &&
      (extract.range.size() != 2 || extract.range[0] >= extract.range[1])) {
    throw UsageError("range: give the value for black, then a higher one for white");
  }

  settings.shard = options.shard.value_or(settings.shard);
  if (settings.shard.number < 1 || settings.shard.number > settings.shard.count) {
    throw UsageError("shard: give its number from 1, then how many there are, as in 3/16");
  }

  std::set<std::string> excludes(settings.excludes.begin(), settings.excludes.end());
  for (const std::string& glob : options.exclude) excludes.insert(normal_glob(glob));
  for (const std::string& glob : options.unexclude) excludes.erase(normal_glob(glob));
  settings.excludes.assign(excludes.begin(), excludes.end());
  return settings;
}

// One call of index().
class Run {
 public:
  Run(Collection& collection, const Monitor& monitor)
      : collection_(collection), monitor_(monitor) {}

  IndexReport execute(const IndexOptions& options) {
    std::optional<std::string> model;
    if (options.model) {
      begin(options, model);  // not committed: a mistake should show before a long download
      model = set_up_model(collection_, *options.model, monitor_);
    }
    begin(options, model).commit();
    std::vector<std::string> present;
    std::ranges::copy_if(roots_, std::back_inserter(present), [](const std::string& root) {
      std::error_code ignored;
      return fs::exists(root, ignored) && !has_left(root);
    });
    const Scan scan =
        scan_roots(present, {settings_.excludes, collection_.folder(), settings_.shard}, monitor_);

    const std::vector<FoundFile> changed = plan(scan);
    Recorder recorder(recipe_for(settings_.extract), changed, report_, monitor_);
    if (!changed.empty()) require_model_works(collection_, settings_.extract, monitor_);
    read_files(collection_, changed, settings_.extract, monitor_, [&](const auto& batch) {
      Session session = collection_.write();
      for (const Reading& reading : batch) recorder.record(session.database(), reading);
      session.commit();
    });

    finish(scan);
    for (const Level level : {Level::frames, Level::tiles}) {
      update_segments(collection_, level, Upkeep::routine, monitor_);
    }
    return std::move(report_);
  }

 private:
  // Settles the settings and the roots.
  Session begin(const IndexOptions& options, const std::optional<std::string>& model) {
    roots_.clear();
    Session session = collection_.write(&monitor_);
    catalog::Database& database = session.database();
    const catalog::Settings before = catalog::read_settings(database);
    settings_ = with_options(before, options);
    if (model) settings_.extract.model = *model;
    recipe_for(settings_.extract);  // throws if an extractor cannot work with them
    catalog::write_settings(database, settings_);
    catalog::set_unfinished(database, true);

    for (const fs::path& path : options.paths) {
      const std::string root = root_named(database, path);
      catalog::add_root(database, root);
      roots_.insert(root);
    }
    // New settings apply to the whole collection, or its parts could not be compared.
    if (roots_.empty() || settings_.extract != before.extract) {
      for (const std::string& root : catalog::read_roots(database)) roots_.insert(root);
    }
    survey_roots(database);
    if (roots_.empty()) throw UsageError("name a folder or a file to index");
    return session;
  }

  // Follows roots that have moved and left a link, and notes those that the scan will not see.
  void survey_roots(catalog::Database& database) {
    unmounted_at_start_.clear();
    for (const std::string& root : catalog::read_roots(database)) {
      if (!is_within_any(root, roots_)) continue;
      if (seems_unmounted(database, root)) {
        unmounted_at_start_.insert(root);
      } else if (const std::string now = absolute_path(root);
                 now != root && roots_.contains(root)) {
        catalog::add_root(database, now);
        roots_.insert(now);
      }
    }
  }

  // The files that must be read.
  std::vector<FoundFile> plan(const Scan& scan) {
    Session session = collection_.write(&monitor_);
    catalog::Database& database = session.database();
    for (const std::string& mount_point : scan.mount_points)
      catalog::add_root(database, mount_point);
    std::unordered_map<std::string, std::string> attempts;
    for (auto& file : catalog::skipped_under(database, "/")) attempts[file.path] = file.attempt;
    session.commit();

    const Session reading = collection_.read();
    const catalog::Recipe recipe = recipe_for(settings_.extract);
    std::vector<FoundFile> changed;
    for (const FoundFile& file : scan.files) {
      monitor_.check();
      const auto known = catalog::find_file(reading.database(), file.path);
      if (!known && !roots_.contains(file.path) && is_own_output(reading.database(), file.path)) {
        continue;
      }
      const auto failed = attempts.find(file.path);
      if (known && known->stamp == file.stamp && known->recipe.satisfies(recipe)) {
        ++report_.unchanged;
        if (failed != attempts.end()) recovered_.insert(file.path);
      } else if (failed == attempts.end() || failed->second != attempt_at(file, recipe)) {
        changed.push_back(file);
      }
    }
    return changed;
  }

  // Removal comes last, so that a moved file has been recognised at its new place.
  void finish(const Scan& scan) {
    Session session = collection_.write(&monitor_);
    catalog::Database& database = session.database();
    const Paths offline = offline_roots(database);
    report_.offline.assign(offline.begin(), offline.end());
    const Paths unseen(scan.unknown_below.begin(), scan.unknown_below.end());
    const auto is_kept = [&](const std::string& path) {
      return is_within_any(path, offline) ||
             nearest_above(path, unseen).size() >= nearest_above(path, roots_).size();
    };
    const auto is_gone = [&](const std::string& path) {
      return is_within_any(path, roots_) &&
             !std::ranges::binary_search(scan.files, path, {}, &FoundFile::path);
    };
    for (const catalog::File& file : catalog::files_under(database, "/")) {
      if (!is_gone(file.path) || is_kept(file.path)) continue;
      catalog::remove_file(database, file.path);
      ++report_.removed;
    }

    for (const std::string& path : recovered_) catalog::remove_skipped(database, path);
    for (const auto& file : catalog::skipped_under(database, "/")) {
      if (is_gone(file.path)) catalog::remove_skipped(database, file.path);
    }
    for (const auto& file : scan.unreadable) catalog::write_skipped(database, file);
    for (const auto& file : catalog::skipped_under(database, "/")) {
      if (file.reason.empty() || !is_within_any(file.path, roots_)) continue;
      report_.skipped.push_back({file.path, file.reason});
    }

    pair_companions(database);
    catalog::prune_contents(database);
    catalog::set_unfinished(database, false);
    session.commit();
  }

  // Also drops the roots that are gone and have left no files behind.
  Paths offline_roots(catalog::Database& database) {
    Paths offline;
    for (const std::string& root : catalog::read_roots(database)) {
      if (!is_within_any(root, roots_) || is_within_any(root, offline)) continue;
      // A drive may have come or gone since the scan.
      const bool unmounted = unmounted_at_start_.contains(root) || seems_unmounted(database, root);
      const std::size_t files = unmounted ? catalog::files_under(database, root).size() : 0;
      if (files > 0) {
        offline.insert(root);
        monitor_.warn(
            fmt::format("{}: is offline (missing or empty); keeping its {} until `quadrat forget`",
                        root, count_of(files, "file")));
      } else if (has_left(root)) {
        catalog::remove_root(database, root);
      }
    }
    return offline;
  }

  Collection& collection_;
  const Monitor& monitor_;
  catalog::Settings settings_;
  Paths roots_;
  Paths unmounted_at_start_;
  Paths recovered_;  // listed as skipped, yet indexed and unchanged
  IndexReport report_;
};

}  // namespace

Descriptor lock_files(Collection& collection, const Monitor& monitor) {
  return collection.lock("files", "another quadrat that is indexing this collection", monitor);
}

IndexReport index(Collection& collection, const IndexOptions& options, const Monitor& monitor) {
  const Descriptor lock = lock_files(collection, monitor);
  return Run(collection, monitor).execute(options);
}

}  // namespace quadrat
