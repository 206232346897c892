#include "quadrat/indexing/merge.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>

#include "operations/pipeline/companions.h"
#include "protocol/requests/analysers.h"
#include "quadrat/indexing/index.h"
#include "records/json.h"
#include "storage/catalog/extras.h"
#include "storage/catalog/settings.h"
#include "storage/index/segment_upkeep.h"

namespace quadrat {
namespace {

using catalog::Database;

// Short transactions let others write in between, and keep the write-ahead log small.
constexpr std::size_t kFilesPerCommit = 1024;

// Each wanted analysis counts, a stale one a little less, and the look more than all others.
int merit(const catalog::Content& content, const ExtractSettings& settings) {
  int merit = 0;
  std::vector<std::string> names;
  std::ranges::transform(content.analyses, std::back_inserter(names), &catalog::Analysis::name);
  for (const Analyser& analyser : analysers_for(settings, names)) {
    for (const catalog::Analysis& own : content.analyses) {
      if (!own.serves(analyser.extractor.id, band_settings(settings))) continue;
      merit += (own.name == kLook ? 100 : 10) - (own.state == catalog::Analysis::State::stale);
    }
  }
  return merit;
}

void merge_file(Database& from, Database& to, catalog::File file, const ExtractSettings& settings,
                MergeReport& report) {
  const catalog::Content content = catalog::read_content(from, file.content);
  const auto own = catalog::find_content(to, content.hash);
  const bool is_better = !own || merit(content, settings) > merit(*own, settings);
  const auto old = catalog::find_file(to, file.path);
  const bool is_same = old && own && old->content == own->id;
  if (old && (is_same ? !is_better : old->stamp.modified >= file.stamp.modified)) {
    ++report.unchanged;
    return;
  }
  file.content = is_better ? catalog::copy_content(from, content.id, to) : own->id;
  if (is_better) catalog::renew_files(to, file.content);
  catalog::write_file(to, file);
  catalog::remove_skipped(to, file.path);
  ++(old ? report.updated : report.added);
}

void merge_collection(Collection& source, Collection& destination, MergeReport& report,
                      const Monitor& monitor) {
  const Session reading = source.read();
  Database& from = reading.database();
  const std::vector<catalog::File> files = catalog::files_under(from, "/");
  const ExtractSettings settings = destination.settings().extract;
  for (std::size_t done = 0; done < files.size();) {
    monitor.progress("Merging", static_cast<double>(done), static_cast<double>(files.size()));
    Session session = destination.write(&monitor);
    for (const auto end = std::min(files.size(), done + kFilesPerCommit); done < end; ++done) {
      merge_file(from, session.database(), files[done], settings, report);
    }
    session.commit();
  }

  Session session = destination.write(&monitor);
  Database& to = session.database();
  for (const auto& root : catalog::read_roots(from)) catalog::add_root(to, root, false);
  for (const auto& root : catalog::read_named_roots(from)) catalog::add_root(to, root, true);
  for (const auto& root : catalog::read_unfinished_roots(from))
    catalog::set_unfinished(to, root, true);
  for (const auto& skipped : catalog::skipped_under(from, "/")) {
    if (!catalog::find_file(to, skipped.path)) catalog::write_skipped(to, skipped);
  }
  report.taught += merge_taught(from, to, monitor);
  report.labellers = report.taught.labellers;
  pair_companions(to);
  catalog::prune_contents(to);
  session.commit();
}

// An empty destination takes the settings of the first source, and the extra analyses of all.
void agree_on_settings(Collection& destination, std::deque<Collection>& sources) {
  Session session = destination.write();
  const bool is_empty = catalog::read_roots(session.database()).empty();
  Collection& model = is_empty ? sources.front() : destination;
  catalog::Settings settings = model.settings();
  settings.shard = {};
  for (Collection& source : sources) {
    const ExtractSettings other = source.settings().extract;
    if (!analyse_alike(other, settings.extract)) {
      throw Error(About(source.folder()),
                  "was indexed with {}, but {} with {}; index one again to match the other",
                  dump(other), model.folder().string(), dump(settings.extract));
    }
    if (!is_empty) continue;
    for (const std::string& extra : catalog::read_extras(source.read().database())) {
      catalog::set_extra(session.database(), extra, true);
    }
  }
  catalog::write_settings(session.database(), settings);
  session.commit();
}

// Shards may be merged a few at a time, so a gap is no error.
void warn_of_gaps(std::deque<Collection>& sources, const Monitor& monitor) {
  std::map<int, std::set<int>> numbers_by_count;
  for (Collection& source : sources) {
    const Session session = source.read();
    const auto [number, count] = catalog::read_settings(session.database()).shard;
    numbers_by_count[count].insert(number);
    if (catalog::is_unfinished(session.database())) {
      monitor.warn(fmt::format("{}: its indexing has not finished", source.folder().string()));
    }
  }
  for (const auto& [count, numbers] : numbers_by_count) {
    if (std::cmp_less(numbers.size(), count)) {
      monitor.warn(fmt::format("these are only {} of {} shards", numbers.size(), count));
    }
  }
}

}  // namespace

MergeReport merge(Collection& destination, const std::vector<std::filesystem::path>& sources,
                  const Monitor& monitor) {
  if (sources.empty()) throw UsageError("name the collections to merge");
  std::deque<Collection> opened;
  for (const auto& folder : sources) {
    opened.emplace_back(folder).require_exists();
    if (opened.back().folder() == destination.folder()) {
      throw UsageError(About(folder), "cannot be merged into itself");
    }
  }
  const Lock lock = lock_files(destination, monitor);
  agree_on_settings(destination, opened);
  warn_of_gaps(opened, monitor);
  MergeReport report;
  for (Collection& source : opened) merge_collection(source, destination, report, monitor);
  update_all_segments(destination, Upkeep::routine, monitor);
  return report;
}

}  // namespace quadrat
