#include <cpl_json.h>
#include <fmt/ranges.h>
#include <gdal_priv.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "worker/annotations/annotations.h"
#include "worker/media/gdal.h"

namespace quadrat::annotations {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kLargestFile = 200'000'000;

// GDAL passes over a feature with a wrong "type", and over a shape or ring that it cannot read.
void check_features(const fs::path& path) {
  const Bytes bytes = read_file(path, kLargestFile);
  CPLJSONDocument document;
  if (!document.LoadMemory(std::string(bytes.begin(), bytes.end()))) return;  // the driver says why
  const CPLJSONArray features = document.GetRoot().GetArray("features");
  for (int i = 0; features.IsValid() && i < features.Size(); ++i) {
    if (features[i].GetString("type") != "Feature") {
      throw Error(R"({}: feature {} lacks "type": "Feature")", path.string(), i + 1);
    }
    const CPLJSONObject geometry = features[i].GetObj("geometry");
    if (geometry.GetType() != CPLJSONObject::Type::Object) continue;
    CPLErrorReset();
    const std::unique_ptr<OGRGeometry> shape(OGRGeometryFactory::createFromGeoJson(geometry));
    const bool is_area = shape && shape->getDimension() == 2;
    if (!shape || CPLGetLastErrorType() == CE_Failure ||
        (is_area && !std::isfinite(OGR_G_Area(OGRGeometry::ToHandle(shape.get()))))) {
      throw Error(About(path),
                  "feature {} has no valid geometry: check its type, and that it holds numbers",
                  i + 1);
    }
  }
}

GDALDatasetUniquePtr open_geojson(const fs::path& path) {
  media::start_gdal();
  RegisterOGRGeoJSON();
  check_features(path);
  CPLErrorReset();
  GDALDatasetUniquePtr dataset(
      GDALDataset::Open(("GeoJSON:" + path.string()).c_str(), GDAL_OF_VECTOR));
  if (!dataset || dataset->GetLayerCount() == 0) {
    throw Error(About(path), "is not GeoJSON in UTF-8, as QGIS and ogr2ogr export any layer: {}",
                media::gdal_cause());
  }
  return dataset;
}

int class_field(const OGRFeatureDefn& definition, const std::string& field, const fs::path& path) {
  std::vector<std::string> usual{field};
  if (field.empty()) usual = {"class", "class_name", "classname", "label", "name"};
  for (const std::string& name : usual) {
    if (const int index = definition.GetFieldIndex(name.c_str()); index >= 0) return index;
  }
  if (field.empty() && definition.GetFieldCount() == 1) return 0;
  std::vector<std::string> names(definition.GetFieldCount());
  for (int i = 0; i < std::ssize(names); ++i) names[i] = definition.GetFieldDefn(i)->GetNameRef();
  throw UsageError(About(path), "say with --field which property holds the class; there are: {}",
                   fmt::join(names, ", "));
}

bool is_usable(const OGRGeometry* shape) {
  if (shape == nullptr || shape->IsEmpty() != 0) return false;
  const auto type = wkbFlatten(shape->getGeometryType());
  return type == wkbPolygon || type == wkbMultiPolygon || type == wkbPoint || type == wkbMultiPoint;
}

// Edges that are straight on a projected map bend in degrees: by centimetres over a kilometre.
void divide_long_edges(OGRGeometry& shape, const OGRSpatialReference* crs) {
  constexpr double kMetres = 1000;
  constexpr int kMostPieces = 256;
  if (crs == nullptr || crs->IsProjected() == 0) return;
  OGREnvelope box;
  shape.getEnvelope(&box);
  const double extent = std::max(box.MaxX - box.MinX, box.MaxY - box.MinY);
  shape.segmentize(std::max(kMetres / crs->GetLinearUnits(), extent / kMostPieces));
}

bool move_to_degrees(OGRGeometry& shape, OGRCoordinateTransformation* to_lonlat) {
  if (to_lonlat == nullptr || shape.transform(to_lonlat) != OGRERR_NONE) return false;
  OGREnvelope box;
  shape.getEnvelope(&box);
  return std::max(-box.MinY, box.MaxY) <= 90 && std::max(-box.MinX, box.MaxX) <= 360;
}

// RFC 7946 wants a polygon cut at the date line, but many just step from 179 to -179. Such an edge
// is led the short way, past 180. One of a whole turn spans the Earth, as written.
class DateLineMender : public OGRDefaultGeometryVisitor {
 public:
  using OGRDefaultGeometryVisitor::visit;

  void visit(OGRLinearRing* ring) override {
    constexpr double kLongestEdge = 300;
    ring->closeRings();
    OGRLinearRing mended(*ring);
    double shift = 0;
    for (int i = 1; i < ring->getNumPoints(); ++i) {
      const double step = ring->getX(i) - ring->getX(i - 1);
      if (std::abs(step) > kLongestEdge && std::abs(step) < 360) shift -= std::copysign(360, step);
      if (std::abs(shift) > 360) return;
      mended.setPoint(i, ring->getX(i) + shift, ring->getY(i));
    }
    if (shift == 0) *ring = mended;  // else it would no longer be closed
  }
};

}  // namespace

std::vector<Feature> read_features(const fs::path& path, const std::string& field) {
  const GDALDatasetUniquePtr dataset = open_geojson(path);
  OGRLayer& layer = *dataset->GetLayer(0);
  const int index = class_field(*layer.GetLayerDefn(), field, path);
  // Files from a GIS often name another system in a "crs" member.
  OGRSpatialReference lonlat;
  lonlat.SetWellKnownGeogCS("CRS84");
  const std::unique_ptr<OGRCoordinateTransformation> to_lonlat(
      OGRCreateCoordinateTransformation(layer.GetSpatialRef(), &lonlat));

  std::vector<Feature> features;
  for (const auto& source : layer) {
    Feature& feature = features.emplace_back();
    feature.name = trim(source->GetFieldAsString(index));
    OGRGeometry* shape = source->GetGeometryRef();
    if (!is_usable(shape)) continue;
    shape->flattenTo2D();
    divide_long_edges(*shape, layer.GetSpatialRef());
    if (!move_to_degrees(*shape, to_lonlat.get())) {
      throw Error(About(path), "feature {} is not in degrees; export the layer as EPSG:4326",
                  features.size());
    }
    DateLineMender mender;
    shape->accept(&mender);
    feature.shape.resize(shape->WkbSize());
    shape->exportToWkb(feature.shape.data());
  }
  return features;
}

}  // namespace quadrat::annotations
