#include "app/server/known_items.h"

#include <algorithm>

#include "base/text.h"
#include "storage/catalog/files.h"
#include "storage/catalog/marks.h"

namespace quadrat::server {
namespace {

// Such as "#t=1.5", or nothing.
std::string fragment_of(const std::string& item) {
  const std::string tail = item.substr(std::min(item.rfind('#'), item.size()));
  const bool has_key =
      tail.starts_with("#t=") || tail.starts_with("#page=") || tail.starts_with("#xywh=");
  const bool is_plain = tail.find_first_not_of("#tpagexywh=&,.:0123456789") == std::string::npos;
  return has_key && is_plain ? tail : "";
}

std::string path_named(std::string_view name) {
  constexpr std::string_view kScheme = "file://";
  return name.starts_with(kScheme) ? percent_decode(name.substr(kScheme.size()))
                                   : std::string(name);
}

std::string path_before_fragment(std::string_view item, const std::string& fragment) {
  return path_named(item.substr(0, item.size() - fragment.size()));
}

}  // namespace

void KnownItems::add_marks_of(const std::string& search) {
  for (const auto& mark : catalog::read_search_marks(session_.database(), search)) {
    search_marks_.insert(to_string(mark.address));
  }
}

std::string KnownItems::follow(const std::string& item, const std::string& hash) const {
  const auto content = catalog::find_content(session_.database(), hash);
  if (!content) return item;
  const auto files = catalog::files_with_content(session_.database(), content->id);
  const std::string fragment = fragment_of(item);
  const bool has_stayed =
      std::ranges::count(files, path_before_fragment(item, fragment), &catalog::File::path) > 0;
  return has_stayed || files.empty() ? item : to_string(Address{files[0].path}) + fragment;
}

bool KnownItems::contains(const std::string& item) const {
  return search_marks_.contains(item) || has_file(path_before_fragment(item, fragment_of(item))) ||
         has_file(path_named(item));
}

std::string KnownItems::out_of_reach(const std::string& item) const {
  return uploads_.folder() / "gone" / split(item, '/').back();
}

bool KnownItems::has_file(const std::string& path) const {
  if (catalog::find_file(session_.database(), path)) return true;
  if (knows_class_marks_ && catalog::has_marks_under(session_.database(), path)) return true;
  const auto upload = uploads_.find(split(path, '/').back());
  return upload && upload->string() == path;
}

}  // namespace quadrat::server
