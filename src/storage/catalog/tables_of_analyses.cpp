#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
-- An analysis that is wanted has no row. A row is never updated, but deleted and inserted again.
CREATE TABLE IF NOT EXISTS analyses (
  content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
  name TEXT NOT NULL,
  extractor TEXT NOT NULL,
  bands TEXT NOT NULL,  -- empty unless the content is a measurement
  state TEXT NOT NULL,
  cause TEXT NOT NULL,
  attempt TEXT NOT NULL,
  PRIMARY KEY (content, name)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS failed_analyses ON analyses (content) WHERE state = 'failed';

-- Their output.
CREATE TABLE IF NOT EXISTS vectors (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL, vector BLOB NOT NULL,
  PRIMARY KEY (content, frame, extractor),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS tiles (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL,
  first_cell INTEGER NOT NULL, cells BLOB NOT NULL, vectors BLOB NOT NULL,
  PRIMARY KEY (content, frame, extractor, first_cell),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS moments (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL, moments BLOB NOT NULL,
  PRIMARY KEY (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS landmarks (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL, survey BLOB NOT NULL,
  PRIMARY KEY (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);

-- How many findable files have each analysis in each state, so that no search has to count them.
CREATE TABLE IF NOT EXISTS progress (
  name TEXT NOT NULL, extractor TEXT NOT NULL, bands TEXT NOT NULL, state TEXT NOT NULL,
  files INTEGER NOT NULL,
  PRIMARY KEY (name, extractor, bands, state)) WITHOUT ROWID;
CREATE TRIGGER IF NOT EXISTS count_file AFTER INSERT ON files WHEN new.companion_of IS NULL BEGIN
  UPDATE progress SET files = files + 1 WHERE (name, extractor, bands, state) IN
    (SELECT name, extractor, bands, state FROM analyses WHERE content = new.content);
END;
CREATE TRIGGER IF NOT EXISTS uncount_file AFTER DELETE ON files WHEN old.companion_of IS NULL BEGIN
  UPDATE progress SET files = files - 1 WHERE (name, extractor, bands, state) IN
    (SELECT name, extractor, bands, state FROM analyses WHERE content = old.content);
END;
CREATE TRIGGER IF NOT EXISTS count_analysis AFTER INSERT ON analyses BEGIN
  INSERT INTO progress VALUES (new.name, new.extractor, new.bands, new.state,
    (SELECT count(*) FROM files WHERE content = new.content AND companion_of IS NULL))
    ON CONFLICT DO UPDATE SET files = files + excluded.files;
END;
CREATE TRIGGER IF NOT EXISTS uncount_analysis AFTER DELETE ON analyses BEGIN
  UPDATE progress SET files = files -
    (SELECT count(*) FROM files WHERE content = old.content AND companion_of IS NULL)
    WHERE (name, extractor, bands, state) = (old.name, old.extractor, old.bands, old.state);
END;
)sql";

// Format 1 listed a content's extractors one a line, and kept moments among the vectors. Its
// decoders misread some files of every kind but JPEG photos, so the look of those is stale.
constexpr const char* kFromFormat1 = R"sql(
INSERT INTO moments SELECT * FROM vectors WHERE extractor = 'moments/1';
DELETE FROM vectors WHERE extractor = 'moments/1';

WITH RECURSIVE
  lines (content, bands, extractor, rest) AS (
    SELECT id, coalesce(band_settings, ''), '', extractors FROM v1_contents
    UNION ALL
    SELECT content, bands, substr(rest, 1, instr(rest, char(10)) - 1),
           substr(rest, instr(rest, char(10)) + 1)
    FROM lines WHERE instr(rest, char(10)) > 0),
  names (name, pattern) AS (
    VALUES ('look', 'picture/%'), ('tiles', 'tile/%'), ('model', 'model/%'), ('patches', 'patches/%'))
INSERT INTO analyses
  SELECT content, name, extractor, bands,
    iif(name = 'look' AND (bands != '' OR NOT EXISTS (
      SELECT 1 FROM files JOIN contents ON contents.id = files.content
      WHERE files.content = lines.content AND ground_size IS NULL
        AND (path LIKE '%.jpg' OR path LIKE '%.jpeg'))), 'stale', 'done'),
    '', ''
  FROM lines JOIN names ON extractor LIKE pattern;

INSERT INTO analyses
  SELECT id, 'moments', 'moments/1', coalesce(band_settings, ''), 'stale', '', ''
  FROM v1_contents WHERE kind = 'video';
)sql";

}  // namespace

TableGroup analysis_tables() {
  return {kDefinitions, {}, [](Database& database) { database.execute_script(kFromFormat1); }};
}

}  // namespace quadrat::catalog
