#pragma once

// A content is what some bytes show. Files with the same bytes share one.

#include <optional>
#include <string>
#include <vector>

#include "quadrat/records/record.h"
#include "storage/catalog/analyses.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

struct Content {
  ContentId id = 0;
  std::string hash;
  std::vector<Analysis> analyses;
  MediaInfo info;
};

std::optional<Content> find_content(Database& database, const std::string& hash);
Content read_content(Database& database, ContentId id);

// Adds the content, or replaces what is known of the same hash and keeps its id.
ContentId write_content(Database& database, const std::string& hash, const MediaInfo& info);

// Gives a content these frames with their thumbnails, and erases every analysis of its earlier
// ones.
void write_frames(Database& database, ContentId content, std::span<const Frame> frames);

// Copies a content with all its analyses from another catalogue, over what this one has of it.
ContentId copy_content(Database& from, ContentId content, Database& to);

// A picture that was saved again, as to edit a keyword, is as old as it was before.
void note_resave(Database& database, ContentId before, ContentId after);

// No file may have it.
void erase_content(Database& database, ContentId id);

// Deletes every content that no file has, unless a file of it has been set aside. True if any went.
bool prune_contents(Database& database);

// Whether an indexed file is a measurement for which the test holds, and whether one has tiles.
bool has_measurement(Database& database, bool (MediaInfo::*test)() const);
bool has_tiles(Database& database);

// Times only: the frames have neither thumbnail nor vectors.
std::vector<Frame> read_frame_times(Database& database, ContentId content);

// Times and vectors.
std::vector<Frame> read_frames(Database& database, ContentId content);

// Empty if there is no such frame.
Bytes read_thumbnail(Database& database, ContentId content, int frame);

}  // namespace quadrat::catalog
