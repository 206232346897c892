#include "quadrat/search/duplicates.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "base/monitored_for.h"
#include "base/text.h"
#include "operations/analysis/sheets.h"
#include "operations/duplicates/ranking.h"
#include "storage/index/filtering.h"

namespace quadrat {
namespace {

// The files to compare, by what they show.
struct Population {
  std::vector<Subject> subjects;  // in order of kind
  std::map<catalog::ContentId, std::vector<catalog::File>> files;
  // By the JPEG or the still that stands for them: RAW files and the clips of Live Photos.
  std::map<std::string, std::vector<std::string>> companions;
};

Population population_of(Collection& collection, catalog::Database& database, const Filter& filter,
                         const Monitor& monitor) {
  Population population;
  const auto passing = files_passing(collection, database, filter);
  for (catalog::File& file :
       catalog::files_between(database, 0, std::numeric_limits<catalog::FileId>::max())) {
    monitor.check();
    if (file.companion_of) population.companions[*file.companion_of].push_back(file.path);
    if (file.companion_of || (passing && !std::ranges::binary_search(*passing, file.id))) continue;
    if (!population.files.contains(file.content)) {
      const MediaInfo info = catalog::read_content(database, file.content).info;
      Subject subject{file.content, file.path, info.size, info.duration, info.taken, info.kind};
      for (const Frame& frame : catalog::read_frame_times(database, file.content)) {
        subject.frame_times.push_back(frame.time);
      }
      population.subjects.push_back(std::move(subject));
    }
    population.files[file.content].push_back(std::move(file));
  }
  std::ranges::stable_sort(population.subjects, {}, &Subject::kind);
  // So that a video is read from the drive that is there.
  for (Subject& subject : population.subjects) {
    const auto& files = population.files[subject.content];
    std::error_code ignored;
    for (std::size_t i = 1; i < files.size() && !std::filesystem::exists(subject.path, ignored);
         ++i) {
      subject.path = files[i].path;
    }
  }
  return population;
}

using Candidates = std::vector<Candidate>;

// For each cluster of more than one file, those files.
std::vector<Candidates> candidates_in(std::span<const copies::Cluster> clusters,
                                      const Population& population) {
  std::vector<Candidates> result;
  for (const copies::Cluster& cluster : clusters) {
    Candidates candidates;
    for (const std::uint32_t number : cluster) {
      const Subject& subject = population.subjects[number];
      for (const catalog::File& file : population.files.at(subject.content)) {
        candidates.push_back({{.path = file.path,
                               .size = subject.size,
                               .duration = subject.duration,
                               .date = file.date,
                               .has_capture_date = subject.taken.has_value(),
                               .content = file.content},
                              number});
      }
    }
    if (candidates.size() > 1) result.push_back(std::move(candidates));
  }
  return result;
}

void inspect_on_disk(std::span<Candidates> clusters, const Population& population, int threads,
                     const Monitor& monitor) {
  std::vector<Candidate*> files;
  for (Candidates& cluster : clusters) {
    for (Candidate& file : cluster) files.push_back(&file);
  }
  Disk disk;
  monitored_for(files.size(), threads, monitor, [&](std::size_t i, const Monitor& own) {
    own.progress("Checking", static_cast<double>(i), static_cast<double>(files.size()));
    auto& [copy, subject, found] = *files[i];
    const auto companions = population.companions.find(copy.path);
    found = disk.inspect(copy.path,
                         companions != population.companions.end() ? companions->second
                                                                   : std::span<const std::string>(),
                         own);
    copy.bytes = found.bytes;
    copy.modified = found.modified;
  });
}

// Leaves out the files that are no longer what was indexed, and has each content read from a file
// that is.
void drop_changed(std::span<Candidates> clusters, catalog::Database& database,
                  Population& population, const Monitor& monitor) {
  std::vector<std::string> changed;
  for (Candidates& cluster : clusters) {
    std::erase_if(cluster, [&](const Candidate& file) {
      if (file.disk.state == Copy::State::unreadable) monitor.warn(file.disk.cause);
      if (file.disk.state != Copy::State::checked) return false;
      // The hashes of any sidecars follow the file's own.
      if (catalog::read_content(database, file.copy.content).hash.starts_with(file.disk.hash)) {
        population.subjects[file.subject].path = file.copy.path;
        return false;
      }
      changed.push_back(file.copy.path);
      return true;
    });
  }
  if (changed.empty()) return;
  monitor.warn(fmt::format("left out {} that changed after indexing: {}{}",
                           count_of(changed.size(), "file"), std::ranges::min(changed),
                           changed.size() > 1 ? " and others" : ""));
}

std::vector<DuplicateGroup> numbered(std::vector<DuplicateFamily> families) {
  std::ranges::sort(families, {}, [](const DuplicateFamily& family) -> auto& {
    return family.front().copies.front().path;
  });
  std::vector<DuplicateGroup> groups;
  for (int number = 1; DuplicateFamily& family : families) {
    for (DuplicateGroup& group : family) {
      group.family = number;
      groups.push_back(std::move(group));
    }
    ++number;
  }
  return groups;
}

// One more than a sheet holds, at most.
std::vector<SheetCell> sheet_cells(catalog::Database& database,
                                   std::span<const DuplicateGroup> groups) {
  std::vector<SheetCell> cells;
  for (const DuplicateGroup& group : groups) {
    for (std::size_t i = 0; i < group.copies.size(); ++i) {
      if (cells.size() > kMostSheetCells) return cells;
      const Copy& copy = group.copies[i];
      std::vector<std::string> notes{std::string(group.role(i)),
                                     fmt::format("{} × {}", copy.size.width, copy.size.height)};
      if (!copy.differences.empty()) notes.push_back(copy.differences.front());  // no more fit
      cells.push_back(
          {fmt::format("{}. {}\n{}", group.family, as_printable(copy.path.filename().native()),
                       fmt::join(notes, ", ")),
           catalog::read_thumbnail(database, copy.content, 0)});
    }
  }
  return cells;
}

}  // namespace

std::vector<DuplicateGroup> find_duplicates(Collection& collection, const Filter& filter,
                                            const Monitor& monitor) {
  collection.require_exists();
  const Session session = collection.read();
  catalog::Database& database = session.database();
  Population population = population_of(collection, database, filter, monitor);
  Examiner examiner(collection, database, population.subjects);
  std::vector<Candidates> clusters = candidates_in(examiner.find_clusters(monitor), population);
  inspect_on_disk(clusters, population, collection.threads(), monitor);
  drop_changed(clusters, database, population, monitor);

  std::mutex mutex;
  std::vector<DuplicateFamily> families;
  monitored_for(
      clusters.size(), collection.threads(), monitor, [&](std::size_t i, const Monitor& own) {
        own.progress("Weighing", static_cast<double>(i), static_cast<double>(clusters.size()));
        auto found = rank_cluster(std::move(clusters[i]), examiner, own);
        const std::scoped_lock guard(mutex);
        std::ranges::move(found, std::back_inserter(families));
      });
  examiner.report(monitor);
  return numbered(std::move(families));
}

void write_sheet(Collection& collection, std::span<const DuplicateGroup> groups,
                 const std::filesystem::path& path, const Monitor& monitor) {
  std::vector<SheetCell> cells = sheet_cells(collection.read().database(), groups);
  if (cells.size() > kMostSheetCells) {
    monitor.warn(
        fmt::format("the sheet shows only the first {}", count_of(kMostSheetCells, "file")));
    cells.erase(cells.begin() + kMostSheetCells, cells.end());
  }
  draw_sheet(collection, std::move(cells), path, monitor);
}

}  // namespace quadrat
