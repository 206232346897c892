#pragma once

#include "methods/features/canvas.h"
#include "methods/features/statistics.h"

namespace quadrat::features {

// Histograms of hue by chroma and of brightness, in which the middle of the canvas counts most.
constexpr int kColourHistogramSize = 45;
void append_colour_histogram(const Canvas& canvas, Values& out);

// Five percentiles and the deviation of each channel. A tile has few colours, which these place
// more finely than the bins of a histogram.
constexpr int kColourPercentilesSize = 18;
void append_colour_percentiles(const Canvas& canvas, Values& out);

}  // namespace quadrat::features
