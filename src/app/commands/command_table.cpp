#include "quadrat/commands/command.h"

namespace quadrat::commands {

std::unique_ptr<Command> make_index();
std::unique_ptr<Command> make_search();
std::unique_ptr<Command> make_searches();
std::unique_ptr<Command> make_shots();
std::unique_ptr<Command> make_export();
std::unique_ptr<Command> make_duplicates();
std::unique_ptr<Command> make_groups();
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
      {"index", "Add folders to the collection, or bring it up to date", make_index, kFinding,
       "quadrat index ~/Pictures ~/Videos --exclude Screenshots\n"
       "quadrat index scenes --tiles"},
      {"search", "Find what looks like the examples", make_search, kFinding,
       "quadrat search beach.jpg --sheet hits.jpg\n"
       "quadrat search beach.jpg --like dunes.jpg --unlike pool.jpg --after 2019\n"
       "quadrat search 'scenes/a.tif#xywh=900,400,150,100' --tiles --geojson > hits.geojson\n"
       "quadrat search --shares road=50,building=50"},
      {"searches", "List or delete saved searches", make_searches, kFinding, "quadrat searches"},
      {"groups", "Show what the collection holds, as groups of like pictures", make_groups,
       kFinding,
       "quadrat groups --sheet overview.jpg\n"
       "quadrat groups ~/Pictures -k 4 --open 1"},
      {"duplicates", "Group the copies of pictures and videos", make_duplicates, kFinding,
       "quadrat duplicates --under ~/Pictures"},
      {"shots", "List the shots and key frames of a video", make_shots, kFinding,
       "quadrat shots clip.mp4 --storyboard board.jpg"},
      {"export", "Write an item as a still or a clip", make_export, kFinding,
       "quadrat export 'clip.mp4#t=10,20' --out part.mp4"},
      {"models", "List the neural models that search by words and by meaning", make_models,
       kFinding, "quadrat models"},
      {"mark", "Say what some tiles or pictures show, to train from", make_mark, kLabelling,
       "quadrat mark 'scenes/a.tif#xywh=0,0,256,128' --as water"},
      {"classes", "List, add, rename or delete the classes to mark with", make_classes, kLabelling,
       "quadrat classes --add water --colour '#1F78B4'"},
      {"train", "Teach a labeller of tiles, or a sorter of whole pictures", make_train, kLabelling,
       "quadrat train --images train/images --masks train/masks --classes classes.csv\n"
       "quadrat train --polygons areas.geojson\n"
       "quadrat train --folders examples"},
      {"suggest", "List the tiles that the labeller is least sure of", make_suggest, kLabelling,
       "quadrat suggest scenes -k 10"},
      {"label", "Give pictures, key frames or their tiles a class", make_label, kLabelling,
       "quadrat label scenes --out maps"},
      {"labellers", "List, choose, export or import labellers", make_labellers, kLabelling,
       "quadrat labellers --export ground.labeller"},
      {"info", "Say what the collection holds", make_info, kUpkeep, "quadrat info"},
      {"list", "List the collection's files", make_list, kUpkeep,
       "quadrat list ~/Pictures --after 2024 --order oldest"},
      {"forget", "Erase what the collection knows of some files", make_forget, kUpkeep,
       "quadrat forget ~/Pictures/2024"},
      {"check", "Verify the collection, and repair what can be", make_check, kUpkeep,
       "quadrat check"},
      {"backup", "Write the marks, classes and saved searches to a file", make_backup, kUpkeep,
       "quadrat backup marks.json"},
      {"restore", "Add the marks, classes and saved searches of a backup", make_restore, kUpkeep,
       "quadrat restore marks.json"},
      {"merge", "Add other collections to this one", make_merge, kUpkeep,
       "quadrat index ~/Videos --collection clips\n"
       "quadrat merge clips --collection everything"},
  };
  return kTable;
}

}  // namespace quadrat::commands
