#include "quadrat/base/address.h"
#include "quadrat/base/error.h"
#include "quadrat/base/monitor.h"
#include "quadrat/knn/metric.h"
#include "quadrat/knn/search.h"
#include "quadrat/knn/vector_index.h"

using namespace quadrat;

int main() try {
  const Monitor monitor{.on_progress = [](std::string_view, double, double) {},
                        .on_warning = [](const std::string&) {},
                        .should_stop = [] { return false; }};
  monitor.progress("stage", 0, 1);
  monitor.warn(to_string(parse_address("a.jpg")));
  monitor.check();

  std::vector<float> point{1, 2};
  const std::vector<float> square{1, 0, 0, 1};
  const knn::Metric metrics[] = {knn::Metric::identity(2), knn::Metric::diagonal(point),
                                 knn::Metric::full(2, square), knn::Metric::low_rank(point, point)};
  const knn::Metric& metric = metrics[0];
  metric.squared_distance(point, point);

  auto index = knn::VectorIndex::build(square, 2, knn::BuildOptions{.bits = 4}, monitor);
  index.remove(std::vector{index.add(point)});
  index.save("saved");
  knn::VectorIndex::load("saved").verify();
  index.read_vector(0, point);
  index.first_layer_metric(metric);

  const knn::SearchOptions options{.k = 3, .metric = &metric, .threads = 1};
  const knn::SearchResult result = index.search(index.vector(0), options);
  index.search_batch(square, options);
  const knn::Neighbor nearest = knn::scan(square, 2, point, options).neighbors[0];
  const knn::SearchStats& stats = result.stats;
  const knn::LayerStats& layer = stats.layers[0];
  fmt::println("{} {} {} {}", index.dim(), index.size(), index.removed_count(), index.code_bytes());
  fmt::println("{} {} {} {}", metric.dim(), metric.weights()[0], metric.rows()[0],
               metric.row_count());
  fmt::println("{} {} {}", nearest.id, nearest.dist2, layer.name);
} catch (const UsageError&) {
  return 2;
} catch (const Error&) {
  return 1;
} catch (const Cancelled&) {
  return 3;
}
