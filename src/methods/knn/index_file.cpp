#include "methods/knn/index_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "base/hash.h"
#include "quadrat/base/error.h"

namespace quadrat::knn {
namespace {

static_assert(std::endian::native == std::endian::little, "index files are little-endian");

using ByteSpan = std::span<const std::byte>;

constexpr std::array<char, 8> kMagic = {'Q', 'D', 'R', 'T', 'K', 'N', 'N', '\n'};
constexpr std::uint32_t kVersion = 1;
constexpr std::size_t kChunkBytes = 1 << 18;

struct Header {
  std::array<char, 8> magic = kMagic;
  std::uint32_t version = kVersion;
  std::uint32_t bits = 0;
  std::uint32_t dim = 0;
  std::uint32_t blocks = 0;
  std::uint32_t segments = 0;
  std::uint32_t rows = 0;
  std::uint32_t removed = 0;
  std::uint32_t table_bytes = 0;
  std::uint64_t body_bytes = 0;
  std::uint64_t body_checksum = 0;
  std::uint64_t checksum = 0;  // of the fields above and the table
};
static_assert(sizeof(Header) == kLineBytes);

template <class T>
ByteSpan bytes_of(const T& range) {
  return std::as_bytes(std::span(range));
}

ByteSpan bytes_of(const Header& header) { return std::as_bytes(std::span(&header, 1)); }

std::uint64_t header_checksum(const Header& header, ByteSpan table) {
  return checksum(table, checksum(bytes_of(header).first(offsetof(Header, checksum))));
}

struct BodyPart {
  ByteSpan bytes;
  const OpenFile* file = nullptr;  // whose mapping they lie in, if any
};

// Passes on the bytes in pieces, without making those of a file resident.
void for_each_piece(std::span<const BodyPart> parts, const std::function<void(ByteSpan)>& take) {
  std::vector<std::byte> piece;
  for (const auto& [bytes, file] : parts) {
    if (file == nullptr) take(bytes);
    for (std::size_t at = 0; file != nullptr && at < bytes.size(); at += kChunkBytes) {
      piece.resize(std::min(kChunkBytes, bytes.size() - at));
      file->read(bytes.subspan(at, piece.size()), piece.data());
      take(piece);
    }
  }
}

// Each chunk's checksum seeds the next, so a file can be verified in little memory.
std::uint64_t body_checksum(std::span<const BodyPart> parts) {
  std::uint64_t sum = 0;
  std::vector<std::byte> chunk;
  for_each_piece(parts, [&](ByteSpan rest) {
    while (!rest.empty()) {
      const ByteSpan piece = rest.first(std::min(rest.size(), kChunkBytes - chunk.size()));
      chunk.insert(chunk.end(), piece.begin(), piece.end());
      rest = rest.subspan(piece.size());
      if (chunk.size() < kChunkBytes) continue;
      sum = checksum(chunk, sum);
      chunk.clear();
    }
  });
  return chunk.empty() ? sum : checksum(chunk, sum);
}

std::vector<std::uint32_t> make_table(const IndexContents& index) {
  std::vector<std::uint32_t> table(index.space.blocks.size());
  std::ranges::transform(index.space.blocks, table.begin(), &Run::size);
  for (const float weight : index.space.typical_weights) {
    table.push_back(std::bit_cast<std::uint32_t>(weight));
  }
  for (const Segment& segment : index.segments) {
    table.push_back(segment.places.ids.size);
    std::ranges::copy(segment.places.axis_blocks, std::back_inserter(table));
  }
  table.resize(round_up(table.size(), kLineBytes / sizeof(std::uint32_t)));
  return table;
}

// Takes arrays from the front of a part of a file.
class Reader {
 public:
  Reader(const OpenFile& file, ByteSpan bytes) : file_(file), rest_(bytes) {}

  template <class T>
  std::span<const T> take(std::size_t count) {
    if (count > rest_.size() / sizeof(T)) file_.throw_damaged("it is cut short");
    const auto* first = reinterpret_cast<const T*>(rest_.data());
    rest_ = rest_.subspan(count * sizeof(T));
    return {first, count};
  }

  bool done() const { return rest_.empty(); }

 private:
  const OpenFile& file_;
  ByteSpan rest_;
};

struct Parts {
  Header header;
  ByteSpan table;
  ByteSpan body;
};

Parts split_file(const OpenFile& file) {
  Reader reader(file, file.mapping.bytes());
  const Header header = reader.take<Header>(1).front();
  if (header.magic != kMagic) throw Error(About(file.path), "not a vector index");
  if (header.version != kVersion) {
    throw Error(About(file.path),
                "the index has format {}, and this version of quadrat reads format {}",
                header.version, kVersion);
  }
  const ByteSpan table = reader.take<std::byte>(header.table_bytes);
  if (header.checksum != header_checksum(header, table) || table.size() % kLineBytes != 0) {
    file.throw_damaged("its header has changed");
  }
  const ByteSpan body = reader.take<std::byte>(header.body_bytes);
  if (!reader.done()) file.throw_damaged("it has grown");
  return {header, table, body};
}

Space read_space(const OpenFile& file, const Header& header, Reader& table) {
  const auto blocks = table.take<int>(header.blocks);
  const auto weights = table.take<float>(header.dim);
  try {
    return {header.dim, static_cast<int>(header.bits), blocks, weights};
  } catch (const UsageError& error) {
    file.throw_damaged(error.what());
  }
}

// An empty file may be replaced too: that is how a temporary name is reserved.
void check_replaceable(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return;
  const MappedFile file(path);
  const ByteSpan start = file.bytes().first(std::min(file.bytes().size(), kMagic.size()));
  if (!std::ranges::equal(start, bytes_of(kMagic).first(start.size()))) {
    throw Error(About(path), "is not a vector index, so it is not replaced");
  }
}

}  // namespace

void write_index(const IndexContents& index, const std::filesystem::path& path) {
  check_replaceable(path);
  std::vector<BodyPart> body;
  body.reserve(index.segments.size() + 3);
  for (const Segment& segment : index.segments) {
    body.push_back({{segment.data.get(), segment.places.bytes}, segment.file});
  }
  body.push_back({bytes_of(index.store.borrowed()), index.store.file()});
  body.push_back({bytes_of(index.store.owned())});
  body.push_back({bytes_of(index.removed)});
  const std::vector<std::uint32_t> table = make_table(index);

  Header header;
  header.bits = index.space.bits;
  header.dim = index.space.dim;
  header.blocks = index.space.blocks.size();
  header.segments = index.segments.size();
  header.rows = index.store.size();
  header.removed = index.removed_count;
  header.table_bytes = bytes_of(table).size();
  for (const BodyPart& part : body) header.body_bytes += part.bytes.size();
  header.body_checksum = body_checksum(body);
  header.checksum = header_checksum(header, bytes_of(table));

  AtomicFile file(path);
  file.write(bytes_of(header));
  file.write(bytes_of(table));
  for_each_piece(body, [&](ByteSpan piece) { file.write(piece); });
  file.commit();
}

IndexContents read_index(const std::filesystem::path& path) {
  const auto file = std::make_shared<const OpenFile>(path);
  const Parts parts = split_file(*file);
  const Header& header = parts.header;
  Reader table(*file, parts.table);
  Reader body(*file, parts.body);
  Space space = read_space(*file, header, table);

  std::vector<Segment> segments;
  for (Run ids; segments.size() < header.segments;) {
    ids = {ids.end(), table.take<std::uint32_t>(1).front()};
    const auto axis_blocks = table.take<std::uint32_t>(space.axis_count());
    if (ids.size == 0 || ids.end() > header.rows ||
        std::ranges::max(axis_blocks) >= space.blocks.size()) {
      file->throw_damaged("a segment is impossible");
    }
    ArrayPlaces places(space, ids, {axis_blocks.begin(), axis_blocks.end()});
    const std::byte* data = body.take<std::byte>(places.bytes).data();
    segments.push_back({std::move(places), {file, data}, file.get()});
  }
  VectorStore store(space.dim, body.take<float>(space.dim * header.rows), file);
  const auto removed = body.take<std::uint8_t>(header.removed > 0 ? header.rows : 0);
  if (!body.done() || header.removed > header.rows) file->throw_damaged("its sizes disagree");
  return {std::move(space), std::move(store), std::move(segments),
          std::vector(removed.begin(), removed.end()), header.removed};
}

void verify_index(const OpenFile& file, const Monitor& monitor) {
  const Parts parts = split_file(file);
  std::uint64_t sum = 0;
  std::vector<std::byte> chunk;
  for (std::size_t at = 0; at < parts.body.size(); at += kChunkBytes) {
    monitor.progress("Verifying the index", at, parts.body.size());
    chunk.resize(std::min(kChunkBytes, parts.body.size() - at));
    file.read(parts.body.subspan(at, chunk.size()), chunk.data());
    sum = checksum(chunk, sum);
  }
  if (sum != parts.header.body_checksum) file.throw_damaged("its content has changed");
}

}  // namespace quadrat::knn
