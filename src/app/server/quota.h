#pragma once

#include <atomic>
#include <memory>
#include <string_view>

#include "app/server/http.h"

namespace quadrat::server {

// Bounds how many of one kind of request run at once. Thread-safe.
class Quota {
 public:
  Quota(int most, std::string_view plural) : most_(most), plural_(plural) {}

  // Counts for as long as the result lives. One too many is refused, not kept waiting.
  [[nodiscard]] auto take() {
    const auto give_back = [](std::atomic<int>* taken) { --*taken; };
    std::unique_ptr<std::atomic<int>, decltype(give_back)> place(&taken_);
    if (++taken_ <= most_) return place;
    throw Refusal(Status::too_many,
                  fmt::format("the limit is {} {} at once; try again shortly", most_, plural_));
  }

 private:
  int most_;
  std::string_view plural_;
  std::atomic<int> taken_ = 0;
};

}  // namespace quadrat::server
