#pragma once

#include <functional>
#include <optional>
#include <span>

#include "quadrat/collection/collection.h"
#include "quadrat/records/record.h"
#include "storage/sources/scan.h"

namespace quadrat {

// What came of reading one file.
struct Reading {
  enum class Outcome {
    known,       // the catalogue already has its content
    described,   // see `record`
    refused,     // the decoder said why it is no picture or video, and would say so again
    unfinished,  // an I/O error, a crash, a file that changed: worth another try
  };

  const FoundFile* file = nullptr;
  Outcome outcome = Outcome::known;
  std::string hash;
  Record record;
  std::string cause;
};

// Hashes the files on all of the collection's threads, and has workers describe those whose content
// is new. `store` gets the readings in batches, on the caller's thread, about twice a second; what
// was finished before an interruption is still passed to it.
void read_files(Collection& collection, std::span<const FoundFile> files,
                const ExtractSettings& settings, const Monitor& monitor,
                const std::function<void(std::vector<Reading>)>& store);

}  // namespace quadrat
