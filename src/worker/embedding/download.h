#pragma once

#include <functional>

#include "quadrat/base/monitor.h"
#include "records/model.h"

namespace quadrat::embedding {

// Which files of a finished download are read again, to see that they are as they came.
enum class Recheck { written_since, all };

// What is needed of a checkpoint. One that splits.h does not know always comes whole.
enum class Towers { picture, both };

// Fetches whatever is missing or damaged of a model of the hub, and then calls `try_out`. Only if
// that returns does the download count as finished, and stay at its revision. A download that is
// finished and whole opens no connection, and neither does a model that is a folder.
//
// quadrat 0.2.0 checked nothing, so its downloads are compared with the hub's files. If the hub
// cannot be asked, this warns, uses the files as they are, and returns false.
bool use_download(const Model& model, Towers towers, Recheck recheck, const Monitor& monitor,
                  const std::function<void()>& try_out);

}  // namespace quadrat::embedding
