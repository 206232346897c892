#include "worker/embedding/download.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <map>
#include <thread>

#include "base/environment.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/json.h"
#include "base/json_file.h"
#include "base/text.h"
#include "worker/embedding/architectures.h"
#include "worker/embedding/folder.h"
#include "worker/embedding/hub.h"
#include "worker/embedding/prepared.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

void write_text(const fs::path& path, std::string_view text) {
  AtomicFile file(path);
  file.write(std::as_bytes(std::span(text)));
  file.commit();
}

// What has come of one repository. It lies in that repository's folder.
struct Manifest {
  static constexpr std::string_view kName = ".files.json";

  std::string revision;                       // empty until the model has worked once
  std::map<std::string, std::string> hashes;  // the content_hash of each file, by its name

  // None if it is missing or damaged, so that the hub is asked again.
  static std::optional<Manifest> read(const fs::path& folder) try {
    const Json json = read_json(folder / kName);
    return Manifest{json.at("revision"), json.at("hashes")};
  } catch (const std::exception&) {
    return std::nullopt;
  }

  void write(const fs::path& folder) const {
    write_text(folder / kName, dump({{"revision", revision}, {"hashes", hashes}}, 1));
  }

  bool vouches_for(const fs::path& folder, const std::string& name, Recheck recheck,
                   const Monitor& monitor) const {
    const fs::path path = folder / name;
    if (!hashes.contains(name) || !fs::is_regular_file(path)) return false;
    return hashes.at(name) ==
           (recheck == Recheck::all ? content_hash(path, monitor) : remembered_hash(path));
  }
};

bool is_whole(const fs::path& folder, Recheck recheck, const Monitor& monitor) {
  const auto manifest = Manifest::read(folder);
  return manifest && std::ranges::all_of(manifest->hashes, [&](const auto& entry) {
           return manifest->vouches_for(folder, entry.first, recheck, monitor);
         });
}

Descriptor lock_folder(const fs::path& folder, const Monitor& monitor) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw SystemError(About(folder), error);
  // A file, because other machines do not see the lock on a folder.
  Descriptor lock(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (lock.get() < 0) throw_system_error(folder);
  while (flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) throw_system_error(folder);
    monitor.progress("Waiting for another download", 0, 0);
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
  return lock;
}

// A repository of the hub and its local copy, which no other process writes meanwhile. The model's
// receipt is deleted before any file changes.
class Mirror {
 public:
  Mirror(const std::string& repository, fs::path folder, fs::path receipt, const Monitor& monitor)
      : folder_(std::move(folder)),
        receipt_(std::move(receipt)),
        monitor_(monitor),
        lock_(lock_folder(folder_, monitor)),
        manifest_(Manifest::read(folder_).value_or(Manifest())),
        hub_(repository, manifest_.revision, monitor) {}

  // False if the repository has no such file.
  bool fetch(const std::string& name) {
    const bool is_as_it_came = manifest_.vouches_for(folder_, name, Recheck::all, monitor_);
    if (is_as_it_came && !manifest_.revision.empty()) return true;
    const std::optional<HubFile> file = hub_.find(name);
    if (!file) {
      absent_.push_back(name);
      return false;
    }
    const fs::path path = folder_ / name;
    const bool can_be_checked = is_as_it_came || !file->hash.empty();
    if (!can_be_checked || !file->matches(path, monitor_)) {
      if (fs::exists(path) && !file->hash.empty()) {
        monitor_.warn(
            fmt::format("{}: differs from the hub's file, and is downloaded again", path.string()));
      }
      fs::remove(receipt_);
      fs::create_directories(path.parent_path());
      hub_.fetch(*file, path);
    }
    note(name);
    return true;
  }

  // The first that the repository has, with the weights that a large network keeps beside it.
  bool fetch_network(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      const bool is_there = fetch(name);
      for (const char* ending : kEndingsOfWeights) {
        if (is_there) {
          fetch(name + ending);
        } else {
          absent_.push_back(name + ending);
        }
      }
      if (is_there) return true;
    }
    return false;
  }

  bool fetch_checkpoint(Towers towers) {
    const std::string whole(kCheckpoint);
    const bool was_whole = manifest_.hashes.contains(whole) || fs::exists(folder_ / whole);
    if (!was_whole && fetch_by_towers(towers) && towers == Towers::picture) return true;
    absent_.emplace_back(kPictureTower);
    return fetch(whole);
  }

  void fetch_tokenizer() {
    if (fetch("spiece.model") || fetch("tokenizer.model") || fetch("tokenizer.json")) return;
    fetch("vocab.json");
    fetch("merges.txt");
  }

  // Deletes what the repository does not have, such as a proxy's page under a network's name.
  void tidy() {
    for (const std::string& name : absent_) {
      if (fs::exists(folder_ / name)) fs::remove(receipt_);
      fs::remove(folder_ / name);
      manifest_.hashes.erase(name);
    }
    for (const fs::path& path : fs::recursive_directory_iterator(folder_)) {
      const std::string name = path.filename();
      if (name.starts_with(Hub::kPartialPrefix) || name.starts_with(AtomicFile::kPrefix)) {
        fs::remove(path);
      }
    }
    manifest_.write(folder_);
  }

  void pin() {
    manifest_.revision = hub_.revision();
    manifest_.write(folder_);
  }

 private:
  // False if the checkpoint must come in one piece.
  bool fetch_by_towers(Towers towers) try {
    const std::string part(kPictureTower);
    const bool has_part = manifest_.vouches_for(folder_, part, Recheck::all, monitor_);
    const std::optional<HubFile> file = hub_.find(std::string(kCheckpoint));
    const auto split = file && file->size ? find_split(&Split::sha256, file->hash) : std::nullopt;
    if (!split) return false;
    if (!has_part || manifest_.hashes[part] != split->picture_hash) {
      fs::remove(receipt_);
      hub_.fetch_picture_tower(*file, *split, folder_ / part);
      note(part);
    }
    if (towers == Towers::both) {
      hub_.complete(*file, *split, folder_ / part, folder_ / kCheckpoint);
      note(file->name);
    }
    return true;
  } catch (const NoRanges& error) {
    monitor_.warn(fmt::format("{}, so all of it is downloaded", error.what()));
    return false;
  }

  void note(const std::string& name) {
    manifest_.hashes[name] = remembered_hash(folder_ / name);
    manifest_.write(folder_);
  }

  fs::path folder_;
  fs::path receipt_;
  const Monitor& monitor_;
  Descriptor lock_;
  Manifest manifest_;
  Hub hub_;
  std::vector<std::string> absent_;
};

void require_online(const std::string& repository) {
  const std::string offline = fold_case(from_environment({"HF_HUB_OFFLINE"}));
  if (offline == "1" || offline == "true" || offline == "yes" || offline == "on") {
    throw Error(About(repository), "the hub is needed, but HF_HUB_OFFLINE is set");
  }
}

// Returns one mirror, or two if the model's text half is a repository of its own.
std::vector<Mirror> fetch_model(const Model& model, Towers towers, const fs::path& receipt,
                                const Monitor& monitor) {
  const std::string repository = model.repository();
  require_online(repository);
  std::vector<Mirror> mirrors;
  Mirror mirror(repository, model.folder, receipt, monitor);
  const bool is_described = mirror.fetch("config.json");
  mirror.fetch("preprocessor_config.json");
  mirror.fetch("processor_config.json");
  const std::string type = is_described ? model_type(model.folder) : "";
  if (!mirror.fetch_network(picture_network_names(model.precision)) &&
      (!is_known_architecture(type) || !mirror.fetch_checkpoint(towers))) {
    throw Error(About(repository), "{}; `quadrat models` lists some that work",
                is_described ? "has neither an ONNX file nor a checkpoint that quadrat runs"
                             : "there is no such model or folder");
  }
  if (mirror.fetch_network(text_network_names(model.precision)) || has_text_tower(type)) {
    mirror.fetch_tokenizer();
  }
  mirror.tidy();
  mirrors.push_back(std::move(mirror));

  if (const std::string half = text_half_of(repository); !half.empty()) {
    Mirror& text = mirrors.emplace_back(half, text_half_of(model.folder), receipt, monitor);
    try {
      if (text.fetch_network({"model.onnx"})) text.fetch_tokenizer();
    } catch (const NoRepository&) {  // NOLINT(bugprone-empty-catch): the model reads no text
    }
    text.tidy();
  }
  return mirrors;
}

// quadrat 0.2.0 left its receipts empty.
bool is_unchecked(const fs::path& receipt) { return fs::exists(receipt) && fs::is_empty(receipt); }

bool is_ready(const Model& model, const fs::path& receipt, Recheck recheck,
              const Monitor& monitor) {
  if (model.repository().empty()) return true;
  const std::string text_half = text_half_of(model.folder);
  return fs::exists(receipt) && !is_unchecked(receipt) &&
         is_whole(model.folder, recheck, monitor) &&
         (text_half.empty() || is_whole(text_half, recheck, monitor));
}

}  // namespace

bool use_download(const Model& model, Towers towers, Recheck recheck, const Monitor& monitor,
                  const std::function<void()>& try_out) {
  const fs::path receipt = download_receipt(model.folder, model.precision);
  const bool wants_more = towers == Towers::both && lacks_text_tower(model.folder);
  if (!wants_more && is_ready(model, receipt, recheck, monitor)) {
    try_out();
    return true;
  }
  std::vector<Mirror> mirrors;
  try {
    mirrors = fetch_model(model, towers, receipt, monitor);
  } catch (const Error& error) {
    if (!is_unchecked(receipt)) throw;
    monitor.warn(fmt::format("the model is used unchecked: {}", error.what()));
    try_out();
    return false;
  }
  try_out();
  for (Mirror& mirror : mirrors) mirror.pin();
  write_text(receipt, "checked\n");
  return true;
}

}  // namespace quadrat::embedding
