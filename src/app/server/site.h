#pragma once

#include "app/server/access.h"
#include "app/server/activities.h"
#include "app/server/indexer.h"
#include "app/server/media.h"
#include "app/server/uploads.h"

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
  Response get(std::string_view name, const Request& request, const Monitor& monitor);
  Response post(std::string_view name, const Request& request, const Monitor& monitor);
  Response page(const Request& request);
  Response status() const;
  Response folders(const Request& request);
  Response start_indexing(const Request& request);
  Response stop_indexing(const Request& request);
  Response upload(const Request& request, const Monitor& monitor);
  Response run_command(std::string_view name, const Request& request, const Monitor& monitor);
  std::future<Json> run_in_background(std::string_view command, const Json& arguments);
  void label_in_background();
  bool is_labelling() const;

  Collection& collection_;
  Access access_;
  Uploads uploads_;
  Media media_;
  Activities activities_;
  Indexer indexer_;
  mutable std::mutex labelling_mutex_;
  std::optional<Indexer> labelling_;  // apart, so that it keeps no one from indexing
};

}  // namespace quadrat::server
