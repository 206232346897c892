#include "worker/embedding/pieces.h"

#include <sentencepiece_processor.h>

#include <algorithm>

#include "quadrat/base/error.h"

namespace quadrat::embedding {
namespace {

// The model is a protocol buffer. Its first fields are the pieces, in the order of their ids, and
// the first field of each is its text. An ordinary piece has only a score of five bytes after that.
constexpr char kFirstField = 0x0A;
constexpr std::size_t kScoreBytes = 5;

// Takes a first field off the front of a message, and returns its content. Empty if there is none.
std::string_view take_field(std::string_view& message) {
  if (!message.starts_with(kFirstField)) return {};
  std::size_t length = 0;
  for (std::size_t i = 1; i < std::min<std::size_t>(message.size(), 5); ++i) {
    length |= static_cast<std::size_t>(message[i] & 0x7F) << 7 * (i - 1);
    if ((message[i] & 0x80) != 0) continue;
    const std::string_view content = message.substr(i + 1, length);
    message.remove_prefix(i + 1 + content.size());
    return content;
  }
  return {};
}

}  // namespace

struct Pieces::Subset {
  sentencepiece::SentencePieceProcessor processor;
  std::vector<int> ids;  // in the whole model, of each piece

  int whole_id(int id) const { return id >= 0 && id < std::ssize(ids) ? ids[id] : -1; }
};

Pieces::Pieces(const std::filesystem::path& path)
    : path_(path), file_(path), fixed_(subset_for("")) {}

std::unique_ptr<const Pieces::Subset> Pieces::subset_for(std::string_view normal_text) const {
  auto subset = std::make_unique<Subset>();
  std::string model;
  std::string_view rest(reinterpret_cast<const char*>(file_.bytes().data()), file_.bytes().size());
  for (int id = 0, ordinary = 0;; ++id) {
    const std::string_view before = rest;
    std::string_view piece = take_field(rest);
    if (piece.empty()) break;
    const std::string_view text = take_field(piece);
    // The library wants at least one ordinary piece.
    const bool is_spare = piece.size() == kScoreBytes && ordinary++ > 0;
    if (is_spare && normal_text.find(text) == std::string_view::npos) continue;
    model += before.substr(0, before.size() - rest.size());
    subset->ids.push_back(id);
  }
  if (!subset->processor.LoadFromSerializedProto(model.append(rest)).ok()) {
    throw Error(About(path_), "is not a SentencePiece model");
  }
  return subset;
}

std::vector<int> Pieces::encode(std::string_view text) const {
  const auto subset = subset_for(fixed_->processor.Normalize(text));
  std::vector<int> ids = subset->processor.EncodeAsIds(text);
  for (int& id : ids) id = subset->whole_id(id);
  return ids;
}

int Pieces::end() const { return fixed_->whole_id(fixed_->processor.eos_id()); }
int Pieces::padding() const { return fixed_->whole_id(fixed_->processor.pad_id()); }

}  // namespace quadrat::embedding
