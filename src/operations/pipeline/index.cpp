#include "quadrat/indexing/index.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "operations/analysis/progress.h"
#include "operations/pipeline/departures.h"
#include "operations/pipeline/first_pass.h"
#include "operations/pipeline/idle_options.h"
#include "operations/pipeline/later_pass.h"
#include "operations/pipeline/recorder.h"
#include "operations/pipeline/setup.h"
#include "storage/collection/outputs.h"
#include "storage/collection/turns.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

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
  Run(Collection& collection, const IndexOptions& options, const Monitor& monitor)
      : collection_(collection),
        options_(options),
        monitor_(monitor),
        setup_(set_up(collection, options, monitor)),
        settings_(setup_.settings.extract),
        outer_roots_(outermost(setup_.roots)) {}

  IndexReport execute() {
    const std::vector<catalog::File> known = known_files();
    const Scan scan = scan_present_roots();
    const std::vector<FoundFile> changed = files_to_read(scan, known);
    Recorder recorder(settings_, changed, report_, monitor_);
    first_pass(collection_, changed, settings_, monitor_,
               [&](auto& database, const Reading& reading) { recorder.record(database, reading); });

    // Removal comes after reading, so that a moved file has been recognised at its new place.
    Session session = collection_.write(&monitor_);
    recorder.finish(session.database());
    const bool has_erased =
        record_departures(session.database(), setup_, scan, known, report_, monitor_);
    set_unfinished(session.database(), setup_, false);
    session.commit();

    for (const IndexPass pass : {IndexPass::second, IndexPass::third}) {
      recorder.note_gains(
          later_pass(collection_, pass, outer_roots_, scan.files, settings_, monitor_));
    }
    update_all_segments(collection_, Upkeep::routine, monitor_);
    if (has_erased || setup_.has_dropped_analyses) collection_.checkpoint(monitor_);
    list_skipped_files();
    warn_of_idle_options(collection_.read().database(), options_, scan.used_excludes, monitor_);
    return std::move(report_);
  }

 private:
  // In order of path. Only those under the roots are read, so that adding a folder costs the same
  // in any collection.
  std::vector<catalog::File> known_files() const {
    const Session session = collection_.read(&monitor_);
    std::vector<catalog::File> files;
    for (const std::string& root : outer_roots_) {
      std::ranges::move(catalog::files_under(session.database(), root), std::back_inserter(files));
    }
    // "/a b" comes after the root "/a", but before its files.
    if (!std::ranges::is_sorted(files, {}, &catalog::File::path)) {
      std::ranges::sort(files, {}, &catalog::File::path);
    }
    return files;
  }

  Scan scan_present_roots() const {
    std::vector<std::string> present;
    std::ranges::copy_if(setup_.roots, std::back_inserter(present), [](const std::string& root) {
      std::error_code ignored;
      return fs::exists(root, ignored) && !has_left(root);
    });
    const catalog::Settings& settings = setup_.settings;
    return scan_roots(present, {settings.excludes, collection_.folder(), settings.shard}, monitor_);
  }

  // The contents whose look is stale, or was made with other settings.
  std::unordered_set<catalog::ContentId> outdated_looks(catalog::Database& database) const {
    std::unordered_set<catalog::ContentId> contents;
    const catalog::Analysis look = analysis_by(analysers_for(settings_).front(), settings_);
    for (const std::string& root : outer_roots_) {
      for (const auto& file : catalog::files_wanting(database, root, look)) {
        contents.insert(file.content);
      }
    }
    return contents;
  }

  std::vector<FoundFile> files_to_read(const Scan& scan, std::span<const catalog::File> known) {
    std::vector<FoundFile> changed;
    std::vector<std::string> recovered;  // listed as skipped, yet indexed and unchanged
    {
      const Session session = collection_.read(&monitor_);
      catalog::Database& database = session.database();
      std::unordered_map<std::string, std::string> attempts;
      for (auto& file : catalog::skipped_under(database, "/")) attempts[file.path] = file.attempt;
      const auto outdated = outdated_looks(database);

      for (const FoundFile& file : scan.files) {
        monitor_.check();
        const auto old = std::ranges::lower_bound(known, file.path, {}, &catalog::File::path);
        const bool is_known = old != known.end() && old->path == file.path;
        if (!is_known && !setup_.roots.contains(file.path) && is_own_output(database, file.path)) {
          continue;
        }
        const auto failed = attempts.find(file.path);
        if (is_known && old->stamp == file.stamp && !outdated.contains(old->content)) {
          ++report_.unchanged;
          if (failed != attempts.end()) recovered.push_back(file.path);
        } else if (failed == attempts.end() || failed->second != attempt_at(file, settings_)) {
          changed.push_back(file);
        }
      }
    }
    Session session = collection_.write(&monitor_);
    for (const std::string& mount_point : scan.mount_points) {
      catalog::add_root(session.database(), mount_point, /*is_named=*/false);
    }
    for (const std::string& path : recovered) catalog::remove_skipped(session.database(), path);
    session.commit();
    return changed;
  }

  void list_skipped_files() {
    for (const auto& file : catalog::files_with_faults(collection_.read().database())) {
      if (is_within_any(file.path, setup_.roots))
        report_.skipped.push_back({file.path, file.reason});
    }
  }

  Collection& collection_;
  const IndexOptions& options_;
  const Monitor& monitor_;
  const Setup setup_;
  const ExtractSettings& settings_;
  const std::vector<std::string> outer_roots_;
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
  IndexReport report = Run(collection, options, monitor).execute();
  if (is_shard() != was_shard) set_taking_turns(collection.folder(), !was_shard);
  return report;
}

}  // namespace quadrat
