#pragma once

// The output of the analysis "landmarks": for each frame, a packed landmarks::Survey.

#include "storage/catalog/files.h"

namespace quadrat::catalog {

void write_landmarks(Database& database, ContentId content, int frame, const std::string& extractor,
                     const Bytes& survey);

// Empty if the frame has none.
Bytes read_landmarks(Database& database, ContentId content, int frame);
std::vector<int> frames_with_landmarks(Database& database, ContentId content);

void copy_landmarks(Database& from, ContentId content, Database& to, ContentId copy);

// Those whose content has no analysis that serves as this one.
std::vector<FileId> files_lacking(Database& database, const Analysis& wanted);

}  // namespace quadrat::catalog
