#include "quadrat/indexing/index.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "operations/analysis/models.h"
#include "operations/pipeline/companions.h"
#include "operations/pipeline/recorder.h"
#include "operations/pipeline/remembered.h"
#include "operations/pipeline/roots.h"
#include "storage/catalog/settings.h"
#include "storage/collection/outputs.h"
#include "storage/collection/turns.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

bool is_within_any(std::string_view path, const Paths& folders) {
  return !nearest_above(path, folders).empty();
}

std::vector<std::string> outermost(const Paths& folders) {
  std::vector<std::string> found;
  std::ranges::copy_if(folders, std::back_inserter(found), [&](const std::string& folder) {
    return folder == "/" || !is_within_any(folder.substr(0, folder.rfind('/')), folders);
  });
  return found;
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
    } else {
      model = renewed_model(collection_, collection_.settings().extract.model, monitor_);
    }
    begin(options, model).commit();
    known_ = files_under_roots(collection_.read(&monitor_).database());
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

    finish(scan, recorder);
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
    is_resumed_ = catalog::is_unfinished(database);
    catalog::set_unfinished(database, true);
    last_file_before_ = last_file(database);
    removals_before_ = last_removal(database);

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

  // In order of path. Only these are read, so that adding a folder costs the same in any
  // collection.
  std::vector<catalog::File> files_under_roots(catalog::Database& database) const {
    std::vector<catalog::File> files;
    for (const std::string& root : outermost(roots_)) {
      std::ranges::move(catalog::files_under(database, root), std::back_inserter(files));
    }
    // "/a b" comes after the root "/a", but before its files.
    if (!std::ranges::is_sorted(files, {}, &catalog::File::path)) {
      std::ranges::sort(files, {}, &catalog::File::path);
    }
    return files;
  }

  const catalog::File* known_at(const std::string& path) const {
    const auto file = std::ranges::lower_bound(known_, path, {}, &catalog::File::path);
    return file != known_.end() && file->path == path ? &*file : nullptr;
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
      const catalog::File* known = known_at(file.path);
      if (known == nullptr && !roots_.contains(file.path) &&
          is_own_output(reading.database(), file.path)) {
        continue;
      }
      const auto failed = attempts.find(file.path);
      if (known != nullptr && known->stamp == file.stamp && known->recipe.satisfies(recipe)) {
        ++report_.unchanged;
        if (failed != attempts.end()) recovered_.insert(file.path);
      } else if (failed == attempts.end() || failed->second != attempt_at(file, recipe)) {
        changed.push_back(file);
      }
    }
    return changed;
  }

  // Removal comes last, so that a moved file has been recognised at its new place.
  void finish(const Scan& scan, Recorder& recorder) {
    Session session = collection_.write(&monitor_);
    catalog::Database& database = session.database();
    recorder.finish(database);
    const Paths offline = offline_roots(database);
    report_.offline.assign(offline.begin(), offline.end());
    const Paths unseen(scan.unknown_below.begin(), scan.unknown_below.end());
    const auto is_kept = [&](const std::string& path) {
      return is_within_any(path, offline) ||
             nearest_above(path, unseen).size() >= nearest_above(path, roots_).size();
    };
    const auto is_gone = [&](const std::string& path) {
      return !std::ranges::binary_search(scan.files, path, {}, &FoundFile::path) &&
             is_within_any(path, roots_);
    };
    for (const catalog::File& file : known_) {
      if (!is_gone(file.path) || is_kept(file.path)) continue;
      if (!catalog::find_file(database, file.path)) continue;  // it has moved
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

    if (is_resumed_ || last_removal(database) != removals_before_) {
      pair_companions(database);
      catalog::prune_contents(database);
    } else {
      pair_companions_of(database,
                         catalog::files_between(database, last_file_before_, last_file(database)));
    }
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
  std::vector<catalog::File> known_;  // under the roots, before this run
  bool is_resumed_ = false;
  catalog::FileId last_file_before_ = 0;
  std::int64_t removals_before_ = 0;
  Paths unmounted_at_start_;
  Paths recovered_;  // listed as skipped, yet indexed and unchanged
  IndexReport report_;
};

}  // namespace

Lock lock_files(Collection& collection, const Monitor& monitor) {
  return collection.lock("files", "another quadrat that is indexing this collection", monitor);
}

IndexReport index(Collection& collection, const IndexOptions& options, const Monitor& monitor) {
  const auto is_shard = [&] { return collection.settings().shard.count > 1; };
  const bool was_shard = is_shard();
  if (was_shard || (options.shard && !collection.exists())) {
    set_taking_turns(collection.folder(), true);
  }
  const Lock lock = lock_files(collection, monitor);
  IndexReport report = Run(collection, monitor).execute(options);
  if (is_shard() != was_shard) set_taking_turns(collection.folder(), !was_shard);
  return report;
}

}  // namespace quadrat
