#pragma once

#include <list>
#include <mutex>
#include <string>

#include "quadrat/base/monitor.h"

namespace quadrat::server {

// How far the commands of open requests have got, for /api/status to tell. Thread-safe.
class Activities {
 public:
  struct Progress {
    std::string command;
    std::string stage;
    double done = 0;
    double total = 0;  // 0 while unknown
  };

  // Lists a command for as long as it lives.
  class Entry {
   public:
    Entry(Activities& activities, std::string_view command);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    // The same monitor, with its progress going here.
    Monitor watch(Monitor monitor);

   private:
    Activities& activities_;
    std::list<Progress>::iterator progress_;
  };

  // Those that have reported a stage.
  std::list<Progress> list() const;

 private:
  mutable std::mutex mutex_;
  std::list<Progress> all_;
};

}  // namespace quadrat::server
