#include "quadrat/server/media.h"

#include <algorithm>
#include <charconv>

#include "quadrat/base/json.h"
#include "quadrat/base/text.h"
#include "quadrat/catalog/settings.h"
#include "quadrat/collection/identity.h"
#include "quadrat/commands/options.h"
#include "quadrat/search/items.h"

namespace quadrat::server {
namespace fs = std::filesystem;
namespace {

constexpr int kThumbnailSide = 256;
constexpr int kDefaultSide = 1024;
constexpr int kLargestSide = 4096;
constexpr int kClipSide = 960;
constexpr double kLongestClip = 30;

template <class T>
std::optional<T> parameter(const Request& request, const std::string& name) {
  const auto text = request.parameter(name);
  return text ? std::optional(commands::read_as<T>(*text)) : std::nullopt;
}

// Only a type that browsers play is named, so that no file is ever taken for a page or a script.
std::string type_of(const fs::path& path) {
  const std::string extension = fold_case(path.extension().string());
  if (extension == ".mp4" || extension == ".m4v" || extension == ".mov") return "video/mp4";
  return extension == ".webm" ? "video/webm" : "application/octet-stream";
}

Response file_response(const fs::path& path) {
  return {.type = type_of(path), .file = std::make_shared<Descriptor>(open_for_reading(path))};
}

class Medium {
 public:
  Medium(Collection& collection, const Uploads& uploads, std::string_view id,
         const Request& request, const Monitor& monitor)
      : collection_(collection),
        uploads_(uploads),
        request_(request),
        monitor_(monitor),
        upload_(uploads.find(id)) {
    const auto [end, error] = std::from_chars(id.data(), id.data() + id.size(), content_);
    if (end != id.data() + id.size()) content_ = 0;
  }

  Response thumbnail() const {
    const Bytes stored = stored_thumbnail();
    if (!stored.empty()) return {"image/jpeg", {stored.begin(), stored.end()}};
    return {"image/jpeg", render_jpeg(collection_, item(), kThumbnailSide, monitor_)};
  }

  Response picture() const {
    const int side = parameter<int>(request_, "size").value_or(kDefaultSide);
    if (side < 1 || side > kLargestSide) throw UsageError("size: must be 1 to {}", kLargestSide);
    return {"image/jpeg", render_jpeg(collection_, item(), side, monitor_)};
  }

  Response clip() const {
    Address stretch = item();
    const double seconds = parameter<double>(request_, "seconds").value_or(kLongestClip);
    if (seconds <= 0 || seconds > kLongestClip) {
      throw UsageError("seconds: must be above 0 and at most {}", kLongestClip);
    }
    stretch.end = stretch.time.value_or(0) + seconds;
    stretch.time = stretch.time.value_or(0);
    const bool is_webm =
        commands::read_choice(request_.parameter("format").value_or("mp4"), {"mp4", "webm"}) == 1;
    // Never committed: the open descriptor outlives the name.
    const AtomicFile out(uploads_.folder() / (is_webm ? "clip.webm" : "clip.mp4"));
    collection_.workers().call("export_clip",
                               {{"item", to_string(stretch)},
                                {"out", out.temporary_path().string()},
                                {"max_side", kClipSide},
                                {"threads", collection_.threads()}},
                               monitor_);
    return file_response(out.temporary_path());
  }

  Response original() const {
    const fs::path file = path();
    Response response = file_response(file);
    response.headers["Content-Disposition"] =
        "attachment; filename*=UTF-8''" + percent_encode(as_utf8(file.filename().string()));
    return response;
  }

 private:
  // What lies at an indexed path now may be another file, or a link to one.
  fs::path path() const {
    if (upload_) return *upload_;
    const auto files = catalog::files_with_content(collection_.read().database(), content_);
    if (files.empty()) throw Refusal(Status::not_found, "the collection has no file of this id");
    for (const catalog::File& file : files) {
      std::error_code ignored;
      if (fs::exists(file.path, ignored) && stamp_of(file.path) == file.stamp) return file.path;
    }
    throw Refusal(Status::not_found,
                  files[0].path + ": is offline, or has changed since it was indexed");
  }

  Address item() const {
    Address address{path(), parameter<double>(request_, "t")};
    if (const auto box = parameter<std::vector<int>>(request_, "xywh")) {
      if (box->size() != 4) throw UsageError("xywh: takes left, top, width and height");
      address.region = Region{box->at(0), box->at(1), box->at(2), box->at(3)};
    }
    return address;
  }

  // Empty unless the request is for a whole picture or key frame.
  Bytes stored_thumbnail() const {
    if (upload_ || request_.parameter("xywh")) return {};
    const Session session = collection_.read();
    const auto time = parameter<double>(request_, "t");
    if (!time) return catalog::read_thumbnail(session.database(), content_, 0);
    const auto frames = catalog::read_frame_times(session.database(), content_);
    const auto frame = std::ranges::find_if(
        frames, [&](const Frame& each) { return std::abs(each.time - *time) <= kTimeTolerance; });
    return catalog::read_thumbnail(session.database(), content_, frame - frames.begin());
  }

  Collection& collection_;
  const Uploads& uploads_;
  const Request& request_;
  const Monitor& monitor_;
  std::optional<fs::path> upload_;
  catalog::ContentId content_ = 0;
};

}  // namespace

Response serve_media(Collection& collection, const Uploads& uploads, std::string_view id,
                     std::string_view form, const Request& request, const Monitor& monitor) {
  const Medium medium(collection, uploads, id, request, monitor);
  if (form == "clip") return medium.clip();
  if (form == "original") return medium.original();
  if (form != "thumbnail" && form != "picture") {
    throw Refusal(Status::not_found, "ask for a thumbnail, picture, clip or original");
  }
  Response response = form == "thumbnail" ? medium.thumbnail() : medium.picture();
  response.headers["Cache-Control"] = "private, max-age=3600";
  return response;
}

std::string render_jpeg(Collection& collection, const Address& item, int side,
                        const Monitor& monitor) {
  const ExtractSettings settings = catalog::read_settings(collection.read().database()).extract;
  const Json result = collection.workers().call(
      "render", {{"item", to_string(item)}, {"settings", settings}, {"size", Size{side, side}}},
      monitor);
  const Bytes& jpeg = result.at("image").get_binary();
  return {jpeg.begin(), jpeg.end()};
}

}  // namespace quadrat::server
