#include "quadrat/commands/command.h"

namespace quadrat::commands {

std::unique_ptr<Command> make_index();
std::unique_ptr<Command> make_search();
std::unique_ptr<Command> make_searches();
std::unique_ptr<Command> make_shots();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_duplicates();
std::unique_ptr<Command> make_train();
std::unique_ptr<Command> make_label();
std::unique_ptr<Command> make_mark();
std::unique_ptr<Command> make_classes();  // in mark.cpp
std::unique_ptr<Command> make_suggest();
std::unique_ptr<Command> make_labellers();
std::unique_ptr<Command> make_list();
std::unique_ptr<Command> make_models();
std::unique_ptr<Command> make_info();
std::unique_ptr<Command> make_forget();
std::unique_ptr<Command> make_check();
std::unique_ptr<Command> make_backup();
std::unique_ptr<Command> make_restore();
std::unique_ptr<Command> make_merge();

std::span<const CommandEntry> command_table() {
  static constexpr CommandEntry kTable[] = {
      {"index", "Add folders to the collection, or bring it up to date", make_index},
      {"search", "Find what looks like the examples", make_search},
      {"searches", "List or delete saved searches", make_searches},
      {"shots", "List the shots and key frames of a video", make_shots},
      {"export", "Write an item as a still or a clip", make_export},
      {"duplicates", "Group the copies of pictures and videos", make_duplicates},
      {"train", "Teach a tile labeller from masks, polygons or marked tiles", make_train},
      {"label", "Give each tile of pictures and videos its class", make_label},
      {"mark", "Say what some tiles show, to train from", make_mark},
      {"classes", "List, add, rename or delete the classes to mark with", make_classes},
      {"suggest", "List the tiles that the labeller is least sure of", make_suggest},
      {"labellers", "List, choose, export or import labellers", make_labellers},
      {"list", "List the collection's files", make_list},
      {"models", "List the neural models that search by words and by meaning", make_models},
      {"info", "Say what the collection holds", make_info},
      {"forget", "Erase what the collection knows of some files", make_forget},
      {"check", "Verify the collection, and repair what can be", make_check},
      {"backup", "Write the marks, classes and saved searches to a file", make_backup},
      {"restore", "Add the marks, classes and saved searches of such a file", make_restore},
      {"merge", "Add other collections to this one", make_merge},
  };
  return kTable;
}

}  // namespace quadrat::commands
