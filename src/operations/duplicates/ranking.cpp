#include "operations/duplicates/ranking.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "methods/copies/families.h"

namespace quadrat {
namespace {

using copies::Balance;
using copies::Merit;

struct Preference {
  const char* reason;
  std::int64_t (*of)(const Candidate&);
};

// Between files that hold the same, the first in which they differ decides.
constexpr Preference kPreferences[] = {
    {"not a link", [](const Candidate& c) -> std::int64_t { return !c.disk.is_symbolic_link; }},
    {"the same in fewer bytes", [](const Candidate& c) { return -c.copy.bytes; }},
    {"oldest file", [](const Candidate& c) { return -c.copy.modified; }},
    {"shortest path", [](const Candidate& c) { return -std::ssize(c.copy.path.native()); }},
};

const Preference* deciding_preference(const Candidate& a, const Candidate& b) {
  const auto* found =
      std::ranges::find_if(kPreferences, [&](const Preference& p) { return p.of(a) != p.of(b); });
  return found == std::end(kPreferences) ? nullptr : found;
}

bool is_preferred(const Candidate& a, const Candidate& b) {
  const Preference* preference = deciding_preference(a, b);
  return preference != nullptr ? preference->of(a) > preference->of(b) : a.copy.path < b.copy.path;
}

bool is_listed_before(const Candidate& a, const Candidate& b) {
  const auto extent = [](const Copy& copy) { return std::pair(copy.size.area(), copy.bytes); };
  return extent(a.copy) != extent(b.copy) ? extent(a.copy) > extent(b.copy) : is_preferred(a, b);
}

bool is_checked(const Candidate& file) { return file.disk.state == Copy::State::checked; }

// A folder that is mounted twice gives one file two paths, and deleting either deletes both.
void drop_second_paths(std::vector<Candidate>& files) {
  std::set<std::pair<Inode, std::filesystem::path>> entries;
  std::erase_if(files, [&](const Candidate& file) {
    return is_checked(file) && !entries.emplace(file.disk.folder, file.copy.path.filename()).second;
  });
}

// A link that is kept for its sidecar needs its target.
void pin_targets_of_links(std::vector<Candidate>& files) {
  std::set<Inode> needed;
  for (const auto& [copy, subject, disk] : files) {
    if (disk.is_symbolic_link && !disk.attached.facts.empty()) needed.insert(disk.inode);
  }
  for (auto& [copy, subject, disk] : files) {
    if (needed.contains(disk.inode)) disk.attached.add_fact(Merit::sidecar, copy.path.native());
  }
}

class Ranking {
 public:
  Ranking(std::vector<Candidate> files, Examiner& examiner, const Monitor& monitor)
      : files_(std::move(files)), examiner_(examiner), monitor_(monitor) {}

  std::vector<DuplicateFamily> families() {
    const copies::Judge judge{
        .are_copies = [&](auto a, auto b) { return are_copies(files_[a], files_[b]); },
        .makes_spare = [&](auto a, auto b) { return makes_spare(files_[a], files_[b]); },
        .precedes = [&](auto a, auto b) { return is_listed_before(files_[a], files_[b]); }};
    std::vector<DuplicateFamily> result;
    for (const copies::Family& family : copies::arrange_in_families(files_.size(), judge)) {
      if (family.size() == 1 && family.front().size() == 1) continue;
      DuplicateFamily& groups = result.emplace_back();
      for (const copies::Group& group : family) groups.push_back(described(group, family));
    }
    return result;
  }

 private:
  bool are_copies(const Candidate& a, const Candidate& b) {
    monitor_.check();
    return examiner_.are_copies(a.subject, b.subject, monitor_);
  }

  // The two must be copies.
  Balance weigh(const Candidate& a, const Candidate& b) {
    if (!is_checked(a) || !is_checked(b)) return Balance::mutual(Merit::unchecked);
    Balance balance = examiner_.weigh(a.subject, b.subject, monitor_);
    balance.add(copies::weigh(a.disk.attached, b.disk.attached));
    return balance;
  }

  // A symbolic link holds nothing: its target may be the very file in question.
  bool makes_spare(const Candidate& best, const Candidate& other) {
    if (best.disk.is_symbolic_link || !are_copies(best, other)) return false;
    const Balance balance = weigh(best, other);
    return balance.first_holds_all() && (!balance.first.empty() || is_preferred(best, other));
  }

  std::string reason_for(const Candidate& best, const Candidate& rival, bool rival_is_spare) {
    if (best.disk.state == Copy::State::missing) return "not on disk, so it cannot be checked";
    if (best.disk.state == Copy::State::unreadable) return "cannot be read";
    if (!is_checked(rival)) return "its copy cannot be checked";
    const auto differences = copies::differences(weigh(best, rival));
    if (!differences.empty()) return fmt::to_string(fmt::join(differences, ", "));
    if (!rival_is_spare) return "a link cannot stand in for a file";
    const Preference* preference = deciding_preference(best, rival);
    return preference != nullptr ? preference->reason : "first by name";
  }

  // Space comes free with the last name of a file.
  std::int64_t bytes_freed_by(const OnDisk& spare) {
    if (spare.is_symbolic_link) return 0;
    return ++spare_names_[spare.inode] == spare.hard_links ? spare.bytes : 0;
  }

  Copy compared_with(const Candidate& file, const Candidate& other) {
    Copy copy = file.copy;
    copy.state = file.disk.state;
    copy.on_disk = is_checked(file) && !file.disk.is_symbolic_link;
    if (file.disk.hard_links > 1) copy.link = Copy::Link::hard;
    if (file.disk.is_symbolic_link) copy.link = Copy::Link::symbolic;
    if (&file != &other) copy.differences = copies::differences(weigh(file, other));
    return copy;
  }

  DuplicateGroup described(const copies::Group& group, const copies::Family& family) {
    const Candidate& best = files_[group.front()];
    const Candidate& leader = files_[family.front().front()];
    DuplicateGroup result{{compared_with(best, leader)}};
    result.copies.front().identical = true;
    for (const std::size_t spare : std::span(group).subspan(1)) {
      Copy& copy = result.copies.emplace_back(compared_with(files_[spare], best));
      copy.identical = files_[spare].disk.hash == best.disk.hash;
      copy.frees = bytes_freed_by(files_[spare].disk);
    }
    if (group.size() > 1) {
      result.reason = reason_for(best, files_[group[1]], true);
    } else {
      result.reason =
          reason_for(best, &best == &leader ? files_[family[1].front()] : leader, false);
    }
    return result;
  }

  std::vector<Candidate> files_;
  Examiner& examiner_;
  const Monitor& monitor_;
  std::map<Inode, std::uint64_t> spare_names_;
};

}  // namespace

std::vector<DuplicateFamily> rank_cluster(std::vector<Candidate> files, Examiner& examiner,
                                          const Monitor& monitor) {
  drop_second_paths(files);
  pin_targets_of_links(files);
  return Ranking(std::move(files), examiner, monitor).families();
}

}  // namespace quadrat
