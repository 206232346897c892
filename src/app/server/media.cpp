#include "app/server/media.h"

#include <algorithm>
#include <charconv>

#include "app/server/responses.h"
#include "base/files.h"
#include "base/text.h"
#include "operations/browse/preview.h"
#include "operations/browse/stretch.h"
#include "operations/teaching/label_outputs.h"
#include "protocol/requests/pictures.h"
#include "protocol/requests/playback.h"
#include "protocol/workers/pool.h"
#include "quadrat/commands/options.h"
#include "records/json.h"
#include "storage/sources/identity.h"

namespace quadrat::server {
namespace fs = std::filesystem;
namespace {

constexpr int kDefaultSide = 1024;
constexpr int kStreamedSide = 960;  // so that converting keeps ahead of playing

struct ClipFormat {
  std::string_view type;
  std::string_view video_codec;
  std::string_view sound_codec;
  int max_side = 0;  // 0: the video's own
};

// By extension.
const std::map<std::string, ClipFormat> kClipFormats{
    {"mp4", {"video/mp4", "avc1.42E01F", "mp4a.40.2"}},
    {"m4s", {"video/mp4", "avc1.42E01F", "mp4a.40.2", kStreamedSide}},
    {"m4s_vp9", {"video/mp4", "vp09.00.31.08", "opus", kStreamedSide}},
    {"webm", {"video/webm", "vp9", "opus"}}};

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

// RFC 8187, which allows little to stay as it is.
std::string attachment(const fs::path& name) {
  std::string header = "attachment; filename*=UTF-8''";
  for (const unsigned char c : as_utf8(name.filename().string())) {
    header += std::isalnum(c) != 0 || c == '.' ? std::string(1, c) : fmt::format("%{:02X}", c);
  }
  return header;
}

Response jpeg_response(const Bytes& jpeg) {
  return {.type = "image/jpeg",
          .body = {jpeg.begin(), jpeg.end()},
          .headers = {{"Cache-Control", "private, max-age=3600"}}};
}

// One file, as one request asks for it.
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
    const Bytes stored =
        upload_ ? Bytes() : stored_thumbnail(collection_.read().database(), content_, part());
    return stored.empty() ? rendered(kPreviewSide) : jpeg_response(stored);
  }

  Response picture() const {
    const int side = parameter<int>(request_, "size").value_or(kDefaultSide);
    if (side < 1 || side > kLargestSide) throw UsageError("size: must be 1 to {}", kLargestSide);
    return rendered(side);
  }

  Response facts() const {
    const fs::path file = path();
    const MediaInfo info =
        render_item(collection_, {.path = file, .page = part().page}, 1, monitor_).info;
    const int frame = part().page.value_or(1) - 1;
    Json facts{{"kind", info.kind},
               {"width", info.size_of(frame).width},
               {"height", info.size_of(frame).height},
               {"bytes", fs::file_size(file)}};
    if (info.kind == Kind::video) {
      const auto [start, type] = collection_.workers().call(requests::Playback{file}, monitor_);
      facts["duration"] = info.duration;
      facts["start"] = start;
      facts["type"] = type.empty() ? Json() : Json(type);
    }
    if (!info.pages.empty()) facts["pages"] = info.pages.size();
    if (const auto& footprint = info.footprint_of(frame)) facts["bounds"] = footprint->bounds;
    return json_response(std::move(facts));
  }

  Response clip() const {
    const auto format = kClipFormats.find(fold_case(request_.parameter("format").value_or("mp4")));
    if (format == kClipFormats.end())
      throw UsageError(About("format"), "must be mp4, webm, m4s or m4s_vp9");

    const auto& [type, video_codec, sound_codec, max_side] = format->second;

    // Never committed: the open descriptor outlives the name.
    const AtomicFile out(uploads_.folder() / ("clip." + format->first));
    const auto clip = collection_.workers().call(
        requests::ExportClip{stretch(), collection_.settings().extract, out.temporary_path(),
                             max_side, collection_.threads()},
        monitor_);
    Response response = file_response(out.temporary_path());
    response.type = clip.has_sound
                        ? fmt::format(R"({}; codecs="{},{}")", type, video_codec, sound_codec)
                        : fmt::format(R"({}; codecs="{}")", type, video_codec);
    return response;
  }

  Response labels() const {
    const Address picture{.path = path(), .page = part().page};
    const AtomicFile out(uploads_.folder() / "labels.tif");
    semantic::write_label_geotiff(collection_, picture, out.temporary_path(), monitor_);
    Response response = file_response(out.temporary_path());
    response.type = "image/tiff";
    return response;
  }

  Response original() const {
    const fs::path file = path();
    Response response = file_response(file);
    response.headers["Content-Disposition"] = attachment(file);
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
      if (fs::exists(file.path, ignored) && file.stamp.has_size_and_time_of(stamp_of(file.path)))
        return file.path;
    }
    throw Refusal(Status::not_found,
                  files[0].path + ": is offline, or has changed since it was indexed");
  }

  // The page, moment and region that are asked for, with no path.
  Address part() const {
    Address address{.time = parameter<double>(request_, "t"),
                    .page = parameter<int>(request_, "page")};
    if (address.page.value_or(1) < 1) throw UsageError(About("page"), "the first page is 1");
    if (address.time.value_or(0) < 0) throw UsageError(About("t"), "cannot be negative");
    if (const auto box = parameter<std::vector<int>>(request_, "xywh")) {
      if (box->size() != 4 || std::ranges::min(*box) < 0) {
        throw UsageError(About("xywh"), "takes left, top, width and height, none of them negative");
      }
      address.region = Region{box->at(0), box->at(1), box->at(2), box->at(3)};
    }
    return address;
  }

  Address item() const {
    Address address = part();
    address.path = path();
    return address;
  }

  Address stretch() const {
    const auto around = parameter<double>(request_, "around");
    const auto start = parameter<double>(request_, "t");
    const auto seconds = parameter<double>(request_, "seconds");
    if (around && (start || seconds))
      throw UsageError(About("around"), "takes the place of t and seconds");
    if (around) return stretch_of(collection_, {.path = path(), .time = around}, monitor_);
    if (seconds && (*seconds <= 0 || *seconds > kLongestClip)) {
      throw UsageError(About("seconds"), "must be above 0 and at most {}", kLongestClip);
    }
    return {path(), start.value_or(0), start.value_or(0) + seconds.value_or(kLongestClip)};
  }

  Response rendered(int side) const {
    return jpeg_response(render_item(collection_, item(), side, monitor_).jpeg);
  }

  Collection& collection_;
  const Uploads& uploads_;
  const Request& request_;
  const Monitor& monitor_;
  std::optional<fs::path> upload_;
  catalog::ContentId content_ = 0;
};

}  // namespace

Response Media::serve(std::string_view id, std::string_view form, const Request& request,
                      const Monitor& monitor) {
  const Medium medium(collection_, uploads_, id, request, monitor);
  if (form == "thumbnail") return medium.thumbnail();
  if (form == "picture") return medium.picture();
  if (form == "facts") return medium.facts();
  if (form == "labels") return medium.labels();
  if (form == "original") return medium.original();
  if (form != "clip")
    throw Refusal(Status::not_found, "/api/openapi.json lists the forms of media");
  const auto place = conversions_.take();
  return medium.clip();
}

}  // namespace quadrat::server
