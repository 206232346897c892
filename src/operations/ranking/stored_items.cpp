#include "operations/ranking/stored_items.h"

#include "storage/catalog/selecting.h"

namespace quadrat {

FileFacts facts_of(catalog::Database& database, catalog::FileId file) {
  auto [path, bytes, date, content, hash, info] = catalog::read_particulars(database, file);
  FileFacts facts{std::move(path), date, content, std::move(hash), std::move(info)};
  if (facts.info.kind == Kind::video) facts.frames = catalog::read_frame_times(database, content);
  return facts;
}

FileFacts StoredItems::read_facts(catalog::FileId file) { return facts_of(database_, file); }

std::optional<catalog::FileId> StoredItems::find(const std::string& path) {
  const auto file = catalog::find_file(database_, path);
  return file ? std::optional(file->id) : std::nullopt;
}

std::optional<PackedMoments> StoredItems::moments(const Segment::Row& row) {
  return catalog::read_moments(database_, facts(row.file).content, row.frame);
}

Address StoredItems::address(const Segment::Row& row) {
  // A picture of one page needs only its path, and --keep may name a million of them.
  if (row.cell < 0) {
    if (auto path = catalog::path_of_picture(database_, row.file)) return {std::move(*path)};
  }
  return Items::address(row);
}

}  // namespace quadrat
