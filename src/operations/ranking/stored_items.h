#pragma once

#include "operations/browse/presence.h"
#include "operations/ranking/items.h"

namespace quadrat {

// The rows of a snapshot, which must outlive this. The catalogue is asked once for each file.
class StoredItems : public Items {
 public:
  explicit StoredItems(const Snapshot& snapshot)
      : Items(snapshot.index), database_(snapshot.database()), presences_(database_) {}

  catalog::Database& database() const { return database_; }
  Presences& presences() { return presences_; }

  std::optional<catalog::FileId> find(const std::string& path) override;
  Presence presence(catalog::FileId file) override { return presences_.of(facts(file).path); }
  std::optional<PackedMoments> moments(const Segment::Row& row) override;
  Address address(const Segment::Row& row) override;

 private:
  FileFacts read_facts(catalog::FileId file) override;

  catalog::Database& database_;
  Presences presences_;
};

FileFacts facts_of(catalog::Database& database, catalog::FileId file);

}  // namespace quadrat
