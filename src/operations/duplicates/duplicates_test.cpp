#include "base/testing.h"
#include "operations/duplicates/ranking.h"
#include "storage/catalog/database.h"

namespace quadrat {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

// Files of one content, which need no decoding to be ranked.
class Duplicates : public testing::Test {
 protected:
  fs::path add(const std::string& name) {
    const fs::path path = scratch.write(name, "the same bytes");
    fs::last_write_time(path, fs::file_time_type());
    return path;
  }

  // Each file as "role name", or as "role name frees".
  std::vector<std::string> rank(std::initializer_list<const char*> names) {
    Disk disk;
    std::vector<Candidate> files;
    for (const char* name : names) {
      files.push_back({{.path = scratch / name}, 0, disk.inspect(scratch / name, {}, {})});
    }
    Collection collection(scratch / "collection");
    const Session session = collection.write();
    const std::vector<Subject> subjects(1);
    Examiner examiner(collection, session.database(), subjects);
    std::vector<std::string> lines;
    for (const DuplicateFamily& family : rank_cluster(std::move(files), examiner, {})) {
      for (const DuplicateGroup& group : family) {
        for (std::size_t i = 0; const Copy& copy : group.copies) {
          lines.push_back(fmt::format("{} {}{}", group.role(i++),
                                      copy.path.lexically_relative(scratch.path()).native(),
                                      copy.frees > 0 ? " frees" : ""));
        }
      }
    }
    return lines;
  }

  ScratchFolder scratch;
};

TEST_F(Duplicates, SpaceComesFreeWithTheLastHardLink) {
  fs::create_hard_link(add("a.jpg"), scratch / "b.jpg");
  fs::create_hard_link(add("c.jpg"), scratch / "d.jpg");
  EXPECT_THAT(rank({"d.jpg", "c.jpg", "b.jpg", "a.jpg"}),
              ElementsAre("best a.jpg", "same b.jpg", "same c.jpg", "same d.jpg frees"));
}

TEST_F(Duplicates, ASymbolicLinkMakesNothingSpare) {
  fs::create_symlink(add("target.jpg"), scratch / "a.jpg");
  fs::create_symlink(scratch / "a.jpg", scratch / "b.jpg");
  EXPECT_THAT(rank({"a.jpg", "target.jpg"}), ElementsAre("best target.jpg", "same a.jpg"));
  EXPECT_THAT(rank({"a.jpg", "b.jpg"}), ElementsAre("best a.jpg", "best b.jpg"));
}

TEST_F(Duplicates, ALinkThatIsKeptKeepsItsTarget) {
  add("a.jpg");
  fs::create_symlink(add("target.jpg"), scratch / "link.jpg");
  scratch.write("link.xmp", "five stars");
  EXPECT_THAT(rank({"a.jpg", "link.jpg", "target.jpg"}),
              ElementsAre("best target.jpg", "same a.jpg frees", "best link.jpg"));
}

TEST_F(Duplicates, TwoPathsToOneFileAreNoCopies) {
  add("photos/a.jpg");
  fs::create_directory_symlink(scratch / "photos", scratch / "old name");
  EXPECT_THAT(rank({"old name/a.jpg", "photos/a.jpg"}), ElementsAre());
}

TEST_F(Duplicates, ASidecarBelongsToTheFileThatItNames) {
  add("a.jpg");
  add("a.jpeg");
  scratch.write("a.jpeg.xmp", "five stars");
  EXPECT_THAT(rank({"a.jpg", "a.jpeg"}), ElementsAre("best a.jpeg", "same a.jpg frees"));
}

TEST_F(Duplicates, AMissingFileIsKeptAndStandsInForNone) {
  add("b.jpg");
  add("c.jpg");
  EXPECT_THAT(rank({"a.jpg", "b.jpg", "c.jpg"}),
              ElementsAre("best b.jpg", "same c.jpg frees", "best a.jpg"));
}

}  // namespace
}  // namespace quadrat
