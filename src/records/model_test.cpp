#include "records/model.h"

#include "base/testing.h"

namespace quadrat {
namespace {

TEST(Model, OnlyANameOnTheHubHasARepository) {
  EXPECT_EQ(Model{.name = "maker/model"}.repository(), "maker/model");
  EXPECT_EQ(Model{.name = "maker/model:float"}.repository(), "maker/model");
  EXPECT_EQ(Model{.name = "/maker/model"}.repository(), "");
}

TEST(Model, APrecisionThatIsGoneIsDroppedButNotItsDigest) {
  const Model model =
      parse_model(R"({"name": "/a:b:int8-v1", "precision": "int8-v1", "digest": "d"})").value();
  EXPECT_EQ(model.name, "/a:b");
  EXPECT_EQ(model.precision, "");
  EXPECT_EQ(model.digest, "d");
  EXPECT_FALSE(model.is_checked);
  EXPECT_EQ(parse_model(to_string(Model{"/a:float", "/a", "float"})).value().name, "/a:float");
}

}  // namespace
}  // namespace quadrat
