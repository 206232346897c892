#pragma once

#include <functional>
#include <map>
#include <string_view>

#include "base/json.h"
#include "quadrat/base/monitor.h"

namespace quadrat::jobs {

// What a worker can be asked to do is a function of one of protocol/requests and a monitor:
//
//   Render::Reply render(const Render& request, const Monitor& monitor);
//
// It reports failure by throwing. Any call of the monitor, from any thread, shows that it is alive.
// If the request has a Part, the function takes a Send of it as well.
template <class Part>
using Send = std::function<void(Part)>;

using Job =
    std::function<Json(const Json& request, const Monitor& monitor, const Send<Json>& send)>;
using JobTable = std::map<std::string_view, Job>;

// Each file of this folder adds its jobs by defining one of these at namespace scope:
//   const Registration kJobs(describe, render);
class Registration {
 public:
  template <class... Functions>
  explicit Registration(Functions... functions) {
    (add(functions), ...);
  }

 private:
  static void add_job(std::string_view name, Job job);

  template <class Request>
  static void add(Request::Reply (*function)(const Request&, const Monitor&)) {
    add_job(Request::kName, [=](const Json& request, const Monitor& monitor, const Send<Json>&) {
      return Json(function(request.get<Request>(), monitor));
    });
  }

  template <class Request>
  static void add(Request::Reply (*function)(const Request&, const Monitor&,
                                             const Send<typename Request::Part>&)) {
    add_job(Request::kName,
            [=](const Json& request, const Monitor& monitor, const Send<Json>& send) {
              return Json(function(request.get<Request>(), monitor, send));
            });
  }
};

const JobTable& registered_jobs();

}  // namespace quadrat::jobs
