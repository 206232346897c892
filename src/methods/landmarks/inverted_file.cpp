#include "methods/landmarks/inverted_file.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "methods/landmarks/agreement.h"
#include "quadrat/base/error.h"

namespace quadrat::landmarks {
namespace {

// A small file has a short table of starts, and each entry holds the rest of its word.
constexpr int kFewestFilingBits = 16;
constexpr int kWordBitsInExcerpt = kWordBits - kFewestFilingBits;
constexpr std::size_t kWords = std::size_t{1} << kWordBits;

constexpr int kMostDifferingBits = 15;         // of an excerpt's 64
constexpr std::size_t kMostVotesWeighed = 48;  // of one picture
constexpr float kLeastSupport = 0.8F;

std::uint64_t excerpt_of(const Signature& signature) {
  return signature[0] << kFewestFilingBits | signature[1] >> (64 - kFewestFilingBits);
}

struct Ballot : Match {
  float weight = 0;
};

bool have_support(std::span<const Ballot> ballots) {
  return std::ranges::any_of(ballots, [&](const Ballot& leader) {
    const Affine map = leader.map();
    float support = 0;
    int followers = 0;
    for (const Ballot& ballot : ballots) {
      if (!follows(map, leader.to.origin(), ballot)) continue;
      support += ballot.weight;
      ++followers;
    }
    return followers > 1 && support >= kLeastSupport;
  });
}

}  // namespace

struct InvertedFile::Vote {
  TaggedFrame place;
  int bits = 0;
  std::uint32_t voter = 0;  // a landmark of the example

  // By picture, and in each the nearest first.
  auto order() const {
    return std::tuple(place.tag(), bits, voter, place.origin().x, place.origin().y);
  }
};

std::vector<std::uint64_t> InvertedFile::build(std::size_t pictures, const Surveys& surveys) {
  if (pictures > kMostPictures) throw Error("one index holds at most {} frames", kMostPictures);
  std::vector<std::uint64_t> next(kWords + 1);
  for (std::size_t picture = 0; picture < pictures; ++picture) {
    for (const Landmark& landmark : surveys(picture).landmarks) ++next[landmark.word() + 1];
  }
  std::partial_sum(next.begin(), next.end(), next.begin());

  const std::size_t count = next.back();
  const int filing_bits = count > 4 * kWords ? kWordBits : kFewestFilingBits;
  std::vector<std::uint64_t> data{static_cast<std::uint64_t>(filing_bits)};
  for (std::size_t word = 0; word <= kWords; word += kWords >> filing_bits)
    data.push_back(next[word]);
  const std::size_t first_entry = data.size();
  data.resize(first_entry + 2 * count);
  for (std::size_t picture = 0; picture < pictures; ++picture) {
    for (const Landmark& landmark : surveys(picture).landmarks) {
      const std::size_t at = first_entry + 2 * next[landmark.word()]++;
      data.at(at) = excerpt_of(landmark.signature);
      data.at(at + 1) = std::bit_cast<std::uint64_t>(landmark.place.with_tag(picture));
    }
  }
  return data;
}

InvertedFile::InvertedFile(std::span<const std::uint64_t> data) {
  const auto require = [](bool holds) {
    if (!holds) throw Error("the index of landmarks is damaged");
  };
  require(!data.empty() && (data[0] == kWordBits || data[0] == kFewestFilingBits));
  filing_bits_ = static_cast<int>(data[0]);
  const std::size_t starts = (std::size_t{1} << filing_bits_) + 1;
  require(data.size() > starts && data.size() - 1 - starts == 2 * data[starts]);
  starts_ = data.subspan(1, starts);
  entries_ = {reinterpret_cast<const Entry*>(data.data() + 1 + starts),
              (data.size() - 1 - starts) / 2};
}

std::span<const InvertedFile::Entry> InvertedFile::filed_under(std::uint32_t word) const {
  const std::size_t slot = word >> (kWordBits - filing_bits_);
  const std::size_t end = std::min<std::size_t>(starts_[slot + 1], entries_.size());
  const std::size_t first = std::min<std::size_t>(starts_[slot], end);
  const auto entries = entries_.subspan(first, end - first);
  if (filing_bits_ == kWordBits) return entries;
  return std::ranges::equal_range(
      entries, word % (1U << kWordBitsInExcerpt), {}, [](const Entry& entry) {
        return static_cast<std::uint32_t>(entry.excerpt >> (64 - kWordBitsInExcerpt));
      });
}

// Each landmark tries every word that differs from its own in doubtful bits alone: Lv et al.,
// "Multi-Probe LSH", VLDB 2007.
std::vector<InvertedFile::Vote> InvertedFile::votes_for(const Survey& example) const {
  std::vector<Vote> votes;
  std::vector<std::span<const Entry>> lists;
  for (std::uint32_t voter = 0; voter < example.landmarks.size(); ++voter) {
    const Landmark& landmark = example.landmarks[voter];
    lists.clear();
    for (std::uint32_t flips = landmark.doubts();; flips = (flips - 1) & landmark.doubts()) {
      __builtin_prefetch(lists.emplace_back(filed_under(landmark.word() ^ flips)).data());
      if (flips == 0) break;
    }
    const std::uint64_t excerpt = excerpt_of(landmark.signature);
    for (const auto list : lists) {
      for (const Entry& entry : list) {
        const int bits = std::popcount(entry.excerpt ^ excerpt);
        if (bits <= kMostDifferingBits) votes.push_back({entry.place, bits, voter});
      }
    }
  }
  return votes;
}

std::vector<std::uint32_t> InvertedFile::suspects(const Survey& example) const {
  std::vector<Vote> votes = votes_for(example);
  std::ranges::sort(votes, {}, &Vote::order);
  std::vector<Affine> frames;
  frames.reserve(example.landmarks.size());
  for (const Landmark& landmark : example.landmarks) frames.push_back(landmark.place.frame());

  std::vector<std::uint32_t> suspects;
  std::vector<Ballot> ballots;
  for (auto vote = votes.begin(); vote != votes.end();) {
    const std::uint32_t picture = vote->place.tag();
    ballots.clear();
    for (; vote != votes.end() && vote->place.tag() == picture; ++vote) {
      const auto shares_a_spot = [&](const Ballot& ballot) {
        return ballot.from.origin() == frames[vote->voter].origin() ||
               ballot.to.origin() == vote->place.origin();
      };
      if (ballots.size() == kMostVotesWeighed || std::ranges::any_of(ballots, shares_a_spot))
        continue;
      ballots.push_back({{frames[vote->voter], vote->place.frame()},
                         1 - vote->bits / (kMostDifferingBits + 2.0F)});
    }
    if (have_support(ballots)) suspects.push_back(picture);
  }
  return suspects;
}

}  // namespace quadrat::landmarks
