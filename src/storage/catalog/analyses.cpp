#include "storage/catalog/analyses.h"

#include <algorithm>
#include <array>
#include <map>

#include "storage/catalog/database.h"

namespace quadrat::catalog {
namespace {

constexpr std::array kStates{"started", "done", "stale", "failed"};

// In each of them, `content` and `extractor` say whose output a row is.
constexpr std::array kOutputTables{"vectors", "tiles", "moments", "landmarks"};

void erase_analysis(Database& database, ContentId content, const std::string& name) {
  std::string extractor;
  for (Rows rows =
           database.query("DELETE FROM analyses WHERE content = ? AND name = ? RETURNING extractor",
                          {content, name});
       rows.next();) {
    extractor = rows.text(0);
  }
  if (extractor.empty()) return;
  for (const char* table : kOutputTables) {
    database.execute(fmt::format("DELETE FROM {} WHERE content = ? AND extractor = ?", table),
                     {content, extractor});
  }
}

void insert_analysis(Database& database, ContentId content, const Analysis& analysis) {
  database.execute(
      "INSERT INTO analyses VALUES (?, ?, ?, ?, ?, ?, ?)",
      {content, analysis.name, analysis.extractor, analysis.bands,
       kStates.at(static_cast<int>(analysis.state)), analysis.cause, analysis.attempt});
}

// The most that one of its analyses has. A cell is four bytes, and a blob's checksum eight.
void recount_tiles(Database& database, ContentId content) {
  database.execute(
      "UPDATE contents SET tiles = (SELECT coalesce(max(count), 0) FROM (SELECT "
      "sum(length(cells) - 8) / 4 AS count FROM tiles WHERE content = ?1 GROUP BY extractor)) "
      "WHERE id = ?1",
      {content});
}

}  // namespace

std::vector<Analysis> read_analyses(Database& database, ContentId content) {
  std::vector<Analysis> analyses;
  Rows rows = database.query(
      "SELECT name, extractor, bands, state, cause, attempt FROM analyses WHERE content = ?",
      {content});
  while (rows.next()) {
    const auto state = std::ranges::find(kStates, rows.text(3)) - kStates.begin();
    analyses.push_back({rows.text(0), rows.text(1), rows.text(2),
                        static_cast<Analysis::State>(state), rows.text(4), rows.text(5)});
  }
  return analyses;
}

void replace_analysis(Database& database, ContentId content, const Analysis& analysis) {
  erase_analysis(database, content, analysis.name);
  insert_analysis(database, content, analysis);
}

void set_state(Database& database, ContentId content, const Analysis& analysis) {
  database.execute("DELETE FROM analyses WHERE content = ? AND name = ?", {content, analysis.name});
  insert_analysis(database, content, analysis);
  recount_tiles(database, content);
}

bool keep_only_analyses(Database& database, std::span<const std::string> names) {
  std::vector<std::string> unwanted;
  for (Rows rows = database.query("SELECT DISTINCT name FROM progress"); rows.next();) {
    if (std::ranges::count(names, rows.text(0)) == 0) unwanted.push_back(rows.text(0));
  }
  for (const std::string& name : unwanted) {
    std::vector<ContentId> contents;
    for (Rows rows = database.query("SELECT content FROM analyses WHERE name = ?", {name});
         rows.next();) {
      contents.push_back(rows.integer(0));
    }
    for (const ContentId content : contents) {
      erase_analysis(database, content, name);
      recount_tiles(database, content);
    }
    database.execute("DELETE FROM progress WHERE name = ?", {name});
  }
  return !unwanted.empty();
}

void write_vectors(Database& database, ContentId content, int frame, const Vectors& vectors) {
  for (const auto& [extractor, vector] : vectors) {
    database.execute("INSERT INTO vectors VALUES (?, ?, ?, ?)",
                     {content, frame, extractor, Blob(vector)});
  }
}

void write_tile_run(Database& database, ContentId content, const TileRun& run) {
  database.execute(
      "INSERT INTO tiles VALUES (?, ?, ?, ?, ?, ?)",
      {content, run.frame, run.extractor, run.cells.at(0), Blob(run.cells), Blob(run.vectors)});
}

void write_moments(Database& database, ContentId content, int frame, const std::string& extractor,
                   const PackedMoments& moments) {
  database.execute("INSERT INTO moments VALUES (?, ?, ?, ?)",
                   {content, frame, extractor, Blob(moments)});
}

std::optional<PackedMoments> read_moments(Database& database, ContentId content, int frame) {
  Rows rows = database.query("SELECT moments FROM moments WHERE content = ? AND frame = ?",
                             {content, frame});
  return rows.next() ? std::optional(rows.array<std::uint8_t>(0)) : std::nullopt;
}

void for_each_tile_run(Database& database, ContentId content,
                       const std::function<void(TileRun)>& visit) {
  for (TileRun& run : read_tile_cells(database, content)) {
    run.vectors = read_tile_vectors(database, content, run);
    visit(std::move(run));
  }
}

std::vector<TileRun> read_tile_cells(Database& database, ContentId content) {
  std::vector<TileRun> runs;
  Rows rows = database.query(
      "SELECT frame, extractor, cells FROM tiles WHERE content = ? "
      "ORDER BY frame, extractor, first_cell",
      {content});
  while (rows.next()) {
    runs.push_back({static_cast<int>(rows.integer(0)), rows.text(1), rows.array<std::uint32_t>(2)});
  }
  return runs;
}

std::vector<float> read_tile_vectors(Database& database, ContentId content, const TileRun& run) {
  Rows rows = database.query(
      "SELECT vectors FROM tiles WHERE (content, frame, extractor, first_cell) = (?, ?, ?, ?)",
      {content, run.frame, run.extractor, run.cells.at(0)});
  return rows.next() ? rows.array<float>(0) : std::vector<float>();
}

TileRun read_tiles(Database& database, ContentId content, int frame, const std::string& extractor,
                   std::span<const std::uint32_t> cells) {
  TileRun tiles{frame, extractor};
  if (cells.empty()) return tiles;
  std::map<std::uint32_t, std::vector<float>> found;
  Rows rows = database.query(
      "SELECT cells FROM tiles WHERE (content, frame, extractor) = (?, ?, ?) AND first_cell <= ? "
      "ORDER BY first_cell DESC",
      {content, frame, extractor, cells.back()});
  while (found.size() < cells.size() && rows.next()) {
    TileRun run{frame, extractor, rows.array<std::uint32_t>(0)};
    for (std::size_t i = 0; i < run.cells.size(); ++i) {
      if (!std::ranges::binary_search(cells, run.cells[i])) continue;
      if (run.vectors.empty()) run.vectors = read_tile_vectors(database, content, run);
      const std::size_t dim = run.vectors.size() / run.cells.size();
      found[run.cells[i]].assign(&run.vectors[i * dim], &run.vectors[i * dim] + dim);
    }
  }
  for (const auto& [cell, vector] : found) {
    tiles.cells.push_back(cell);
    tiles.vectors.insert(tiles.vectors.end(), vector.begin(), vector.end());
  }
  return tiles;
}

AnalysisCounts count_analyses(Database& database, const Analysis& wanted) {
  Rows rows = database.query(
      "SELECT total(files * (is_wanted AND state IN ('done', 'stale'))), "
      "total(files * (is_wanted AND state = 'failed')), total(files) FROM "
      "(SELECT *, extractor = ? AND bands IN ('', ?) AS is_wanted FROM progress WHERE name = ?)",
      {wanted.extractor, wanted.bands, wanted.name});
  rows.next();
  const auto count = [&](int column) { return static_cast<std::size_t>(rows.integer(column)); };
  return {count(0), count(1), count(2)};
}

}  // namespace quadrat::catalog
