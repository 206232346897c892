#pragma once

// What a coordinator and its shards say to each other, as CBOR.

#include "base/json.h"
#include "operations/query/same.h"
#include "operations/shards/excerpt.h"

namespace quadrat {

struct ShardRequest {
  enum class Step {
    meet,     // fill in the examples and labels whose files the shard holds
    fill_in,  // the same for all that are given
    sample,   // as Corpus::sample
    gather,   // the nearest rows of each aim
    sight,    // the files that show the same thing
  };
  Step step = Step::meet;
  Query query;

  Needs needs;
  std::size_t count = 0;
  std::vector<Probe> probes;  // to sample
  Measure measure;            // to gather by
  std::vector<double> radii;  // squared; one for each aim, or for the labels alone
};

struct ShardReply {
  // To meet and to fill in.
  std::string folder;
  int number = 0;  // as in catalog::Shard
  int count = 0;
  ExtractSettings settings;
  std::set<ExtractorSet> gaps;
  std::string labeller;  // equal for equal labellers; empty unless the query needs one
  std::map<std::size_t, Example> examples;  // by their position in the query
  std::map<std::size_t, LabelClause> labels;
  std::set<std::size_t> folders;  // the positions of those in the filter that have files here

  // To sample, to gather and to sight.
  std::vector<std::vector<double>> distances;  // squared and ascending, for each probe or aim
  std::vector<FileExcerpt> files;
  std::vector<SightedFile> sighted;
  LeftOut left_out;
  std::vector<std::string> warnings;
};

QUADRAT_DECLARE_JSON(ShardRequest);
QUADRAT_DECLARE_JSON(ShardReply);

}  // namespace quadrat
