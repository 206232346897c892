#include "base/testing.h"
#include "protocol/requests/annotations.h"
#include "protocol/requests/models.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/model.h"
#include "worker/jobs/job.h"
#include "worker/media/encode.h"

namespace quadrat::jobs {
namespace {

struct CountTo {
  static constexpr std::string_view kName = "count_to";
  int last = 0;
  using Part = int;
  using Reply = std::string;

  friend void from_json(const Json& json, CountTo& request) { request.last = json; }
};

std::string count_to(const CountTo& request, const Monitor&, const Send<int>& send) {
  for (int number = 1; number <= request.last; ++number) send(number);
  return "done";
}

TEST(Registration, TurnsATypedFunctionIntoAJobOfItsRequestsName) {
  const Registration registration(count_to);
  std::vector<int> parts;
  const Job& job = registered_jobs().at("count_to");
  EXPECT_EQ(job(3, {}, [&](const Json& part) { parts.push_back(part); }).get<std::string>(),
            "done");
  EXPECT_THAT(parts, testing::ElementsAre(1, 2, 3));
}

// These ask the real worker.
class Jobs : public testing::Test {
 protected:
  std::filesystem::path save_picture(Size size) const {
    const Bytes png = media::encode_png({size, Bytes(3 * size.area(), 90)});
    return folder.write("grey.png", {png.begin(), png.end()});
  }

  ScratchFolder folder;
  workers::Pool pool{1};
};

TEST_F(Jobs, RenderCutsAndReducesButNeverEnlarges) {
  const Address item{.path = save_picture({80, 60}), .region = Region{10, 10, 40, 20}};
  const auto within = [&](int side) {
    return pool.call(requests::Render{.item = item, .within = Size{side, side}});
  };
  EXPECT_EQ(within(20).size, (Size{20, 10}));
  EXPECT_EQ(within(500).size, (Size{40, 20}));
  EXPECT_EQ(within(500).info.size, (Size{80, 60}));
}

TEST_F(Jobs, ABadFileFailsAloneAndUnderItsName) {
  const auto bad = folder.write("bad.png", "not a picture");
  EXPECT_THAT([&] { pool.call(requests::Render{.item = {bad}}); }, fails_with(bad.string() + ": "));
  EXPECT_EQ(pool.call(requests::Render{.item = {save_picture({8, 6})}}).size, (Size{8, 6}));
}

TEST_F(Jobs, ATableIsReadInItsEncoding) {
  const auto rows =
      pool.call(requests::ReadCsv{folder.write("a.csv", "caf\xE9,\"a,b\"\n"), "latin1"});
  EXPECT_THAT(rows, testing::ElementsAre(testing::ElementsAre("café", "a,b")));
}

TEST_F(Jobs, AFolderWithoutANetworkIsNoModel) {
  const requests::SetUpModel request{to_string(Model{folder.path(), folder.path()})};
  EXPECT_THAT([&] { pool.call(request); }, fails_with("holds neither an ONNX file"));
}

}  // namespace
}  // namespace quadrat::jobs
