#include "base/files.h"
#include "operations/analysis/models.h"
#include "operations/sorters/example_set.h"
#include "operations/teaching/store_labeller.h"
#include "protocol/requests/models.h"
#include "protocol/workers/pool.h"
#include "quadrat/semantic/sort.h"
#include "storage/index/picture_vectors.h"

namespace quadrat::semantic {
namespace {

using sorting::Matrix;

// An even sample of the collection's pictures that are no examples.
Matrix other_pictures(Collection& collection, const Extractor& extractor,
                      const ExampleSet& examples, const Monitor& monitor) {
  constexpr std::size_t kMost = 4000;
  Matrix others(0, extractor.dim());
  const Snapshot snapshot = take_snapshot(collection, Level::frames, monitor);
  if (!snapshot.index->format.place_of(extractor.id)) return others;  // the model has just changed
  const PictureVectors vectors(snapshot, extractor.id);
  const Matrix sample = vectors.read(
      labelling::select(vectors.rows(), labelling::spread(vectors.rows().size(), kMost)));
  for (std::size_t i = 0; i < sample.rows; ++i) {
    if (!examples.holds(sample[i])) others.append(sample[i]);
  }
  return others;
}

sorting::Sorter sorter_from_examples(Collection& collection, const SorterOptions& options,
                                     const Extractor& extractor, const Monitor& monitor) {
  ExampleSet set(collection, monitor);
  for (const auto& folder : options.folders) set.add_subfolders_of(absolute_path(folder));
  if (options.marks || options.folders.empty()) set.add_marks();
  ExampleSet::Lesson lesson = set.lesson();
  sorting::Sorter sorter = sorting::learn_from_examples(
      lesson.examples, lesson.classes.size(), other_pictures(collection, extractor, set, monitor),
      collection.threads(), monitor);
  sorter.classes = std::move(lesson.classes);
  sorter.band_settings = std::move(lesson.band_settings);
  return sorter;
}

sorting::Sorter sorter_from_words(Collection& collection, const SorterOptions& options,
                                  const Monitor& monitor) {
  if (!options.folders.empty() || options.marks) {
    throw UsageError(About("text"), "teaches by names alone, so give no folders or marks with it");
  }
  Classes classes;
  for (const std::string& name : options.words) add_class(classes, name);
  if (classes.size() < 2)
    throw UsageError(About("text"), "give it once for each of two or more classes");
  const ExtractSettings settings = collection.settings().extract;
  const Model model = model_for_words(settings);

  const auto embed = [&](const std::vector<std::string>& phrases) {
    Matrix vectors(0, model.dim);
    const requests::EmbedText request{settings.model, phrases};
    const auto reply = collection.workers().call(request, monitor);
    for (const auto& each : reply.vectors) vectors.append(each);
    return vectors;
  };
  std::vector<std::string> phrases;
  for (const TileClass& each : classes) {
    std::ranges::replace(phrases.emplace_back("a photo of " + each.name), '_', ' ');
  }
  sorting::Sorter sorter = sorting::learn_from_words(
      embed(phrases), embed({"a photo", "a picture of something", "an object", "a scene"}));
  sorter.classes = std::move(classes);
  return sorter;
}

}  // namespace

StoredLabeller train_sorter(Collection& collection, const SorterOptions& options,
                            const Monitor& monitor) {
  check_labeller_name(options.name);
  const Extractor extractor = telling_extractor(collection.settings().extract);
  sorting::Sorter sorter = options.words.empty()
                               ? sorter_from_examples(collection, options, extractor, monitor)
                               : sorter_from_words(collection, options, monitor);
  sorter.extractor = extractor;
  return store_sorter(collection, options.name, std::move(sorter), {}, monitor);
}

}  // namespace quadrat::semantic
