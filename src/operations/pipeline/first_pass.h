#pragma once

// The first pass over the files: which content each holds and, if that is new, how it looks.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "operations/pipeline/attempts.h"
#include "quadrat/collection/collection.h"
#include "records/moments.h"
#include "storage/sources/scan.h"

namespace quadrat {

// What came of reading one file.
struct Reading {
  const FoundFile* file = nullptr;
  std::string hash;
  std::optional<Failure> failure;
  bool is_unread_picture = false;      // so its failure is listed, whatever its name
  std::optional<Record> look;          // none if the catalogue has it already
  std::vector<PackedMoments> moments;  // of each of its frames
};

// Whether a content needs no first pass under these settings.
bool has_current_look(const catalog::Content& content, const ExtractSettings& settings);

// `record` is called for each file on the caller's thread, inside a transaction.
void first_pass(Collection& collection, std::span<const FoundFile> files,
                const ExtractSettings& settings, const Monitor& monitor,
                const std::function<void(catalog::Database&, const Reading&)>& record);

}  // namespace quadrat
