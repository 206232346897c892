#include "storage/index/picture_vectors.h"

#include <algorithm>

#include "protocol/requests/analysers.h"
#include "records/model.h"
#include "storage/catalog/selecting.h"

namespace quadrat {

Extractor telling_extractor(const ExtractSettings& settings) {
  const auto model = parse_model(settings.model);
  return model ? model->picture_extractor() : RowFormat(settings, Level::frames).extractors()[0];
}

void require_vectors_for(const sorting::Sorter& sorter, const RowFormat& format) {
  const auto place = format.place_of(sorter.extractor.id);
  if (!place || place->size != sorter.spread.centre.size()) {
    throw Error("the sorter learnt from vectors of {}, which this collection lacks; train it again",
                sorter.extractor.id);
  }
  const std::string bands = band_settings(format.settings());
  if (!sorter.band_settings.empty() && sorter.band_settings != bands) {
    throw Error("the sorter learnt from rasters read with {}, but here it is {}; train it again",
                sorter.band_settings, bands);
  }
}

PictureVectors::PictureVectors(const Snapshot& snapshot, const std::string& extractor)
    : index_(*snapshot.index), place_(index_.format.place_of(extractor).value()) {
  const std::vector<Extractor>& all = index_.format.extractors();
  const auto bit = std::ranges::find(all, extractor, &Extractor::id) - all.begin();
  for (const catalog::FileKey& file : catalog::searchable_files(snapshot.database())) {
    const std::optional<FileRows> own = index_.rows_of(file.id);
    if (!own) continue;
    std::vector<RowId>& to = (own->entry->missing >> bit & 1U) == 0 ? rows_ : rows_without_;
    for (std::uint32_t i = 0; i < own->size(); ++i) to.push_back((*own)[i]);
  }
}

labelling::Matrix PictureVectors::read(std::span<const RowId> some) const {
  labelling::Matrix vectors(0, place_.size);
  vectors.values.reserve(some.size() * place_.size);
  for (const RowId row : some)
    vectors.append(index_.vector(row).subspan(place_.offset, place_.size));
  return vectors;
}

}  // namespace quadrat
