#include "storage/catalog/layouts.h"

namespace quadrat::catalog {

std::vector<labelling::Layout> read_layouts(Database& database, ContentId content,
                                            LabellerId labeller) {
  Rows rows = database.query(
      "SELECT columns, rows, labels, probabilities FROM layouts "
      "WHERE content = ? AND labeller = ? ORDER BY frame",
      {content, labeller});
  std::vector<labelling::Layout> layouts;
  while (rows.next()) {
    labelling::Layout& layout = layouts.emplace_back(rows.integer(0), rows.integer(1));
    layout.labels = rows.array<labelling::Label>(2);
    layout.probabilities = rows.array<std::uint8_t>(3);
  }
  return layouts;
}

void write_layouts(Database& database, ContentId content, LabellerId labeller,
                   std::span<const labelling::Layout> layouts) {
  for (std::size_t frame = 0; frame < layouts.size(); ++frame) {
    const labelling::Layout& layout = layouts[frame];
    database.execute(
        "REPLACE INTO layouts (content, frame, labeller, columns, rows, labels, probabilities) "
        "SELECT content, frame, labellers.id, ?, ?, ?, ? FROM frames, labellers "
        "WHERE content = ? AND frame = ? AND labellers.id = ?",
        {layout.columns, layout.rows, Blob(layout.labels), Blob(layout.probabilities), content,
         frame, labeller});
  }
}

void for_each_layout(Database& database, LabellerId labeller, const VisitLayout& visit) {
  Rows rows = database.query(
      "SELECT content, frame, columns, rows, labels FROM layouts WHERE +labeller = ?", {labeller});
  const auto number = [&](int column) { return static_cast<int>(rows.integer(column)); };
  while (rows.next()) {
    const auto bytes = rows.blob(4);
    visit(rows.integer(0), number(1), number(2), number(3),
          {reinterpret_cast<const labelling::Label*>(bytes.data()), bytes.size()});
  }
}

std::int64_t last_layout(Database& database) {
  return database.integer("SELECT max(id) FROM layouts");
}

std::size_t count_labelled_files(Database& database, LabellerId labeller) {
  return database.integer(
      "SELECT count(*) FROM files WHERE companion_of IS NULL AND content IN "
      "(SELECT content FROM layouts WHERE labeller = ?)",
      {labeller});
}

std::vector<std::string> files_without_layouts(Database& database, LabellerId labeller) {
  Rows rows = database.query(
      "SELECT min(path) FROM files WHERE companion_of IS NULL AND content IN "
      "(SELECT id FROM contents EXCEPT SELECT content FROM layouts WHERE labeller = ?) "
      "GROUP BY content",
      {labeller});
  std::vector<std::string> paths;
  while (rows.next()) paths.push_back(rows.text(0));
  return paths;
}

std::vector<std::string> georeferenced_files(Database& database) {
  Rows rows = database.query(
      "SELECT min(path) FROM files JOIN contents ON contents.id = content "
      "WHERE ground_size > 0 GROUP BY content");
  std::vector<std::string> paths;
  while (rows.next()) paths.push_back(rows.text(0));
  return paths;
}

}  // namespace quadrat::catalog
