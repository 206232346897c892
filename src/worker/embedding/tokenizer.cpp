#include "worker/embedding/tokenizer.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <limits>
#include <unordered_map>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/embedding/pieces.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

constexpr std::uint64_t kLargestFile = 64 << 20;

using CodePoints = std::u32string;

// Composed (NFC), then in lower case.
CodePoints lower_case(std::string_view text) {
  constexpr auto kOptions = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE);
  const auto* bytes = reinterpret_cast<const utf8proc_uint8_t*>(text.data());
  const auto count = utf8proc_decompose(bytes, std::ssize(text), nullptr, 0, kOptions);
  if (count < 0) throw UsageError(About("text"), "'{}' is not UTF-8", as_utf8(text));
  std::vector<utf8proc_int32_t> points(count);
  utf8proc_decompose(bytes, std::ssize(text), points.data(), count, kOptions);
  points.resize(utf8proc_normalize_utf32(points.data(), count, kOptions));
  CodePoints lower;
  for (const utf8proc_int32_t point : points) {
    lower += static_cast<char32_t>(utf8proc_tolower(point));
    if (static_cast<char32_t>(point) == U'İ')
      lower += U'\u0307';  // the one letter whose lower case is two
  }
  return lower;
}

std::string utf8(std::u32string_view points) {
  std::string text;
  for (const char32_t point : points) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto count = utf8proc_encode_char(static_cast<utf8proc_int32_t>(point), bytes.data());
    text.append(bytes.begin(), bytes.begin() + count);
  }
  return text;
}

enum class Script { letter, number, space, other };

Script script_of(char32_t point) {
  if ((point >= U'\t' && point <= U'\r') || point == U'\x85') return Script::space;
  switch (utf8proc_category_string(static_cast<utf8proc_int32_t>(point))[0]) {
    case 'L':
      return Script::letter;
    case 'N':
      return Script::number;
    case 'Z':
      return Script::space;
    default:
      return Script::other;
  }
}

// Byte-pair encoding as in Radford et al., "Learning Transferable Visual Models From Natural
// Language Supervision".
class ClipTokenizer : public Tokenizer {
 public:
  using Vocabulary = std::unordered_map<std::string, std::int64_t>;
  static constexpr const char* kStart = "<|startoftext|>";
  static constexpr const char* kEnd = "<|endoftext|>";

  // A merge is two symbols with a space between them.
  ClipTokenizer(Vocabulary vocabulary, const std::vector<std::string>& merges)
      : vocabulary_(std::move(vocabulary)) {
    for (const std::string& merge : merges) ranks_.emplace(merge, ranks_.size());
    // A byte that prints stands for itself; the others take the code points from 256 on.
    for (char32_t byte = 0, spare = 256; byte < 256; ++byte) {
      const bool prints = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
      byte_symbols_[byte] = utf8(CodePoints(1, prints ? byte : spare++));
    }
  }

  Tokens encode(std::string_view text, int length) const override {
    constexpr int kContext = 77;
    const std::int64_t end = vocabulary_.at(kEnd);
    std::vector<std::int64_t> ids{vocabulary_.at(kStart)};
    const CodePoints points = lower_case(text);
    for (std::u32string_view rest = points; !rest.empty();) {
      const std::u32string_view word = first_word(rest);
      rest.remove_prefix(word.size());
      if (script_of(word[0]) == Script::space) continue;
      for (const std::string& symbol : merged(utf8(word))) {
        const auto found = vocabulary_.find(symbol);
        ids.push_back(found != vocabulary_.end() ? found->second : end);
      }
    }
    ids.resize(std::min<std::size_t>(ids.size(), (length > 0 ? length : kContext) - 1));
    ids.push_back(end);
    Tokens tokens{ids, std::vector<std::int64_t>(ids.size(), 1)};
    if (length > 0) {
      tokens.ids.resize(length, end);
      tokens.mask.resize(length, 0);
    }
    return tokens;
  }

 private:
  // An English contraction, one digit, or a run of one kind of character.
  static std::u32string_view first_word(std::u32string_view text) {
    for (const std::u32string_view ending : {U"'s", U"'t", U"'re", U"'ve", U"'m", U"'ll", U"'d"}) {
      if (text.starts_with(ending)) return ending;
    }
    const Script script = script_of(text[0]);
    std::size_t size = 1;
    while (script != Script::number && size < text.size() && script_of(text[size]) == script) {
      ++size;
    }
    return text.substr(0, size);
  }

  std::vector<std::string> merged(const std::string& word) const {
    std::vector<std::string> symbols;
    for (const unsigned char byte : word) symbols.push_back(byte_symbols_[byte]);
    symbols.back() += "</w>";
    while (true) {
      std::size_t best_rank = std::numeric_limits<std::size_t>::max();
      std::size_t best = 0;
      for (std::size_t i = 1; i < symbols.size(); ++i) {
        const auto found = ranks_.find(symbols[i - 1] + " " + symbols[i]);
        if (found == ranks_.end() || found->second >= best_rank) continue;
        best_rank = found->second;
        best = i;
      }
      if (best == 0) return symbols;
      symbols[best - 1] += symbols[best];
      symbols.erase(symbols.begin() + best);
    }
  }

  Vocabulary vocabulary_;
  std::unordered_map<std::string, std::size_t> ranks_;
  std::array<std::string, 256> byte_symbols_;
};

// SentencePiece on text in lower case. The network reads its last position, so the padding always
// counts.
class SiglipTokenizer : public Tokenizer {
 public:
  // The first also drops punctuation, and pads with its end token (Zhai et al., "Sigmoid Loss for
  // Language Image Pre-Training"). The second has Gemma's pieces (Tschannen et al., "SigLIP 2").
  enum class Generation { first, second };

  SiglipTokenizer(const fs::path& path, Generation generation)
      : generation_(generation), pieces_(path) {
    if (pieces_.end() < 0 || padding() < 0) {
      throw Error(About(path), "has no token for the end of a text, or none for padding");
    }
  }

  Tokens encode(std::string_view text, int length) const override {
    constexpr int kContext = 64;
    CodePoints words;
    for (const char32_t point : lower_case(text)) {
      const Script script = script_of(point);
      if (script == Script::space) {
        if (!words.empty() && words.back() != U' ') words += U' ';
      } else if (script != Script::other || point > 127 || generation_ == Generation::second) {
        words += point;
      }
    }
    if (words.ends_with(U' ')) words.pop_back();
    const std::vector<int> pieces = pieces_.encode(utf8(words));
    const std::size_t size = length > 0 ? length : kContext;
    Tokens tokens{std::vector<std::int64_t>(size, padding()), std::vector<std::int64_t>(size, 1)};
    *std::copy_n(pieces.begin(), std::min(pieces.size(), size - 1), tokens.ids.begin()) =
        pieces_.end();
    return tokens;
  }

 private:
  int padding() const {
    return generation_ == Generation::first ? pieces_.end() : pieces_.padding();
  }

  Generation generation_;
  Pieces pieces_;
};

// Not a Json, which keeps its keys in a list that CLIP's 49,408 words take seconds to fill.
using SortedJson = nlohmann::json;

std::vector<std::string> read_merges(const fs::path& path) {
  const Bytes bytes = read_file(path, kLargestFile);
  std::vector<std::string> merges;
  for (const auto line : split({reinterpret_cast<const char*>(bytes.data()), bytes.size()}, '\n')) {
    if (!line.starts_with("#version")) merges.emplace_back(trim(line));
  }
  return merges;
}

// From tokenizer.json, or from vocab.json and the merges.txt beside it. Null unless it is CLIP's.
std::unique_ptr<Tokenizer> read_clip_tokenizer(const fs::path& path) try {
  const SortedJson file = SortedJson::parse(read_file(path, kLargestFile));
  const bool holds_merges = path.filename() == "tokenizer.json";
  const SortedJson& words = holds_merges ? file.at("model").at("vocab") : file;
  if (!words.contains(ClipTokenizer::kStart) || !words.contains(ClipTokenizer::kEnd))
    return nullptr;
  ClipTokenizer::Vocabulary vocabulary;
  for (const auto& [word, id] : words.items()) {
    if (!id.is_number_unsigned()) throw Error(About(path), "a word's id is not a count");
    vocabulary.emplace(word, id.get<std::int64_t>());
  }
  std::vector<std::string> merges;
  if (holds_merges) {
    for (const SortedJson& merge : file["model"].at("merges")) {
      // Newer files hold a pair where older ones hold a string.
      merges.push_back(merge.is_string()
                           ? merge.get<std::string>()
                           : merge.at(0).get<std::string>() + " " + merge.at(1).get<std::string>());
    }
  } else {
    merges = read_merges(path.parent_path() / "merges.txt");
  }
  return std::make_unique<ClipTokenizer>(std::move(vocabulary), merges);
} catch (const SortedJson::exception& error) {
  throw Error(About(path), "is not a tokenizer: {}", error.what());
}

}  // namespace

std::unique_ptr<Tokenizer> open_tokenizer(const fs::path& folder) {
  using enum SiglipTokenizer::Generation;
  for (const auto& [name, generation] :
       {std::pair{"spiece.model", first}, {"tokenizer.model", second}}) {
    if (fs::exists(folder / name)) {
      return std::make_unique<SiglipTokenizer>(folder / name, generation);
    }
  }
  for (const char* name : {"tokenizer.json", "vocab.json"}) {
    if (!fs::exists(folder / name)) continue;
    if (auto tokenizer = read_clip_tokenizer(folder / name)) return tokenizer;
  }
  throw Error(About(folder), "has neither CLIP's tokenizer nor SigLIP's");
}

}  // namespace quadrat::embedding
