#pragma once

#include <span>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "quadrat/collection/filter.h"
#include "quadrat/collection/presence.h"

namespace quadrat {

enum class Order { newest, oldest, path };

struct ListOptions {
  Filter filter;
  Order order = Order::newest;
  int offset = 0;
  int limit = 100;
};

struct Listing {
  struct File {
    std::string path;
    std::int64_t bytes = 0;
    std::int64_t date = 0;  // this and the rest as in a Hit
    std::int64_t content = 0;
    std::string hash;
    Presence presence = Presence::here;
  };

  struct Entry {
    File file;
    MediaInfo info;
  };

  std::size_t total = 0;  // of all pages
  std::vector<Entry> entries;
};

// A page of the files that a search could find. The order is kept until the collection changes, so
// the last page costs what the first does.
Listing list_files(Collection& collection, const ListOptions& options);

// Throws Error for a file that is not in the collection.
Listing list_named_files(Collection& collection, std::span<const Address> items);

}  // namespace quadrat
