#pragma once

// The labels of indexed frames. A frame has those of one labeller at a time.

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "storage/catalog/contents.h"
#include "storage/catalog/labellers.h"

namespace quadrat::catalog {

// One for each frame; none unless this labeller's are stored.
std::vector<labelling::Layout> read_layouts(Database& database, ContentId content,
                                            LabellerId labeller);

// Writes nothing if the content or the labeller has gone.
void write_layouts(Database& database, ContentId content, LabellerId labeller,
                   std::span<const labelling::Layout> layouts);

// In the order in which they lie in the catalogue. `labels` is as in Layout, and lasts for the
// call.
using VisitLayout = std::function<void(ContentId content, int frame, int columns, int rows,
                                       std::span<const labelling::Label> labels)>;
void for_each_layout(Database& database, LabellerId labeller, const VisitLayout& visit);

// Changes whenever a layout is written.
std::int64_t last_layout(Database& database);

std::size_t count_labelled_files(Database& database, LabellerId labeller);  // but no companions

// One path for each searchable content that lacks this labeller's labels.
std::vector<std::string> files_without_layouts(Database& database, LabellerId labeller);

// One path for each content that polygons could lie on.
std::vector<std::string> georeferenced_files(Database& database);

}  // namespace quadrat::catalog
