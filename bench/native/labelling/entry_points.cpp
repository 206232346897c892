// The labeller and the semantic searches on arrays that Python has made.

#include <algorithm>
#include <memory>

#include "methods/labelling/layout_matcher.h"
#include "methods/labelling/share_table.h"
#include "methods/labelling/training.h"

namespace {

using namespace quadrat::labelling;

Scene scene_of(const float* vectors, int rows, int columns, int dim) {
  const std::size_t count = static_cast<std::size_t>(columns) * rows;
  Scene scene{columns, rows, {}, Matrix(count, dim)};
  std::copy_n(vectors, count * dim, scene.vectors.values.begin());
  for (std::uint32_t cell = 0; cell < count; ++cell) scene.cells.push_back(cell);
  return scene;
}

struct Session {
  TrainingSet set;
  Labeller labeller;
  std::size_t scenes = 0;
};

std::unique_ptr<Session> session;
std::unique_ptr<ShareTable> share_table;

}  // namespace

extern "C" {

void begin_training(int classes) { session = std::make_unique<Session>(TrainingSet(classes)); }

void add_scene(const float* vectors, int rows, int columns, int dim, const Label* truth) {
  const Scene scene = scene_of(vectors, rows, columns, dim);
  session->set.add(scene, {truth, scene.cells.size()}, session->scenes++);
}

void train_labeller(int choose_settings) {
  const auto dim = static_cast<int>(session->set.background().columns);
  TrainingOptions options{.threads = 1};
  if (choose_settings == 0) options.svm = {1, 4};
  session->labeller = train(session->set, std::vector<TileClass>(session->set.given().size()),
                            {.extractors = {{"", {{"", dim}}}}}, options);
}

// `context` is a Context; without `field`, the full one stops before the random field.
void label_scene(const float* vectors, int rows, int columns, int dim, int context, int field,
                 Label* out) {
  Labeller& labeller = session->labeller;
  const FieldSettings settings = labeller.field;
  if (field == 0) labeller.field = {};
  const Layout layout =
      labeller.label(scene_of(vectors, rows, columns, dim), static_cast<Context>(context));
  labeller.field = settings;
  std::copy_n(layout.labels.begin(), layout.cells(), out);
}

void layout_similarities(const Label* query, const Label* frames, int count, int rows, int columns,
                         float* out) {
  Layout layout(columns, rows);
  const std::size_t size = layout.labels.size();
  std::copy_n(query, size, layout.labels.begin());
  LayoutMatcher matcher(layout);
  for (int i = 0; i < count; ++i)
    out[i] = matcher.similarity(columns, rows, {frames + i * size, size});
}

void store_shares(const float* shares, int count, int classes) {
  share_table = std::make_unique<ShareTable>(classes);
  for (int i = 0; i < count; ++i)
    share_table->append({shares + i * classes, shares + (i + 1) * classes});
}

// A negative share is one that is not asked for.
void nearest_shares(const float* shares, int classes, int count, int* out) {
  WantedShares wanted(classes);
  for (int c = 0; c < classes; ++c) {
    if (shares[c] >= 0) wanted[c] = shares[c];
  }
  for (const Match& match : share_table->nearest(wanted, count))
    *out++ = static_cast<int>(match.frame);
}
}
