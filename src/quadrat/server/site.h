#pragma once

#include "quadrat/server/access.h"
#include "quadrat/server/indexer.h"
#include "quadrat/server/uploads.h"

namespace quadrat::server {

// Every route: the page, which holds no data and needs no token, and /api. Thread-safe.
class Site {
 public:
  explicit Site(Collection& collection);

  Response answer(const Request& request);

  const Access& access() const { return access_; }
  Indexer& indexer() { return indexer_; }

 private:
  Response route(const Request& request);
  Response page(const Request& request);
  Response status() const;
  Response start_indexing(const Request& request, const Monitor& monitor);
  Response upload(const Request& request, const Monitor& monitor);
  Response run_command(std::string_view name, const Request& request, const Monitor& monitor);

  Collection& collection_;
  Access access_;
  Uploads uploads_;
  Indexer indexer_;
};

}  // namespace quadrat::server
