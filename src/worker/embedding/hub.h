#pragma once

// The protocol of the Hugging Face hub, as huggingface_hub's file_download.py speaks it: HEAD tells
// a file's commit, size and hash, and GET then asks for the file at that commit. A mirror may tell
// less, and whatever it does tell is checked.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "worker/embedding/http.h"
#include "worker/embedding/splits.h"

namespace quadrat::embedding {

struct HubFile {
  std::string name;  // within its repository
  std::optional<std::uint64_t> size;
  std::string hash;  // SHA-256 of a large file, Git's SHA-1 of a small one, or empty if untold

  // Whether the file at `path` has the size and the hash, as far as they were told.
  bool matches(const std::filesystem::path& path, const Monitor& monitor) const;
};

// The hub says this of a repository that does not exist, and of one that is private.
class NoRepository : public Error {
 public:
  using Error::Error;
};

// A mirror has answered a request for a part of a file with all of it.
class NoRanges : public Error {
 public:
  using Error::Error;
};

// One revision of one repository, at $HF_ENDPOINT, read with $HF_TOKEN. A busy hub and a broken
// connection are tried again.
class Hub {
 public:
  // An empty `revision` means the newest, which stays the same from the first answer on.
  Hub(std::string repository, std::string revision, const Monitor& monitor);

  // A commit's hash, or empty if the hub has not told one.
  const std::string& revision() const { return revision_; }

  // None if the repository has no such file. A refusal is an Error.
  std::optional<HubFile> find(const std::string& name);

  // `path` appears only once it matches. An interrupted fetch leaves a file beside it, whose name
  // starts with kPartialPrefix, and the next one goes on from there. Progress is in megabytes.
  void fetch(const HubFile& file, const std::filesystem::path& path);

  // Likewise, but only the picture tower of a checkpoint, or only what `picture_tower` lacks of the
  // whole. Both may throw NoRanges.
  void fetch_picture_tower(const HubFile& file, const Split& split,
                           const std::filesystem::path& path);
  void complete(const HubFile& file, const Split& split, const std::filesystem::path& picture_tower,
                const std::filesystem::path& path);

  static constexpr std::string_view kPartialPrefix = ".partial-";

 private:
  class PartialFile;

  // Bytes of the hub's file, and where they go in the local one.
  struct Stretch {
    std::uint64_t first = 0;
    std::optional<std::uint64_t> end;  // none for the whole file, which needs no ranges
    std::uint64_t place = 0;
  };

  std::string path_of(const std::string& name) const;
  About about(const std::string& name) const;
  Responses persist(const std::string& name, const std::function<Responses()>& request,
                    const std::function<bool()>& has_advanced = {});
  void require_success(const std::string& name, const Response& response) const;
  [[noreturn]] void throw_web_page(const std::string& name) const;
  void assemble(const HubFile& file, const std::filesystem::path& path,
                const std::function<void(PartialFile&)>& fill,
                const std::function<bool(const std::filesystem::path&)>& is_sound);
  void fetch_rest(const HubFile& file, const Stretch& stretch, PartialFile& partial);

  std::string repository_;
  std::string revision_;
  const Monitor& monitor_;
  Http http_;
};

}  // namespace quadrat::embedding
