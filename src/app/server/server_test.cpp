#include "app/server/indexer.h"
#include "app/server/responses.h"
#include "base/testing.h"

namespace quadrat::server {
namespace {

Json until_stopped(const Monitor& monitor) {
  for (;;) {
    monitor.check();
    std::this_thread::yield();
  }
}

TEST(Indexer, StopsWithoutAnErrorAndRunsAgain) {
  Indexer indexer;
  auto stopped = indexer.start(until_stopped, {{"tiles", true}});
  EXPECT_THAT([&] { indexer.start(until_stopped); }, fails_with<Refusal>("under way"));
  indexer.stop();
  EXPECT_THROW(stopped.get(), Cancelled);
  EXPECT_EQ(indexer.progress().error, "");
  EXPECT_EQ(indexer.progress().options, Json({{"tiles", true}}));
  EXPECT_TRUE(indexer.progress().result.is_null());

  const auto count = [](const Monitor& monitor) {
    monitor.check();
    return Json{{"added", 3}};
  };
  indexer.start(count).get();
  EXPECT_EQ(indexer.progress().result["added"], 3);
}

TEST(Indexer, KeepsWhatEndedARun) {
  Indexer indexer;
  auto failed = indexer.start([](const Monitor&) -> Json { throw Error("the disk is full"); });
  EXPECT_THROW(failed.get(), Error);
  EXPECT_FALSE(indexer.progress().running);
  EXPECT_EQ(indexer.progress().error, "the disk is full");
}

TEST(Responses, GiveAnErrorsSubjectApartFromItsCause) {
  const Response response =
      answer_or_error([]() -> Response { throw UsageError(About("a: b"), "is {}", 0); });
  EXPECT_EQ(response.status, Status::bad_request);
  EXPECT_EQ(Json::parse(response.body),
            Json({{"error", "a: b: is 0"}, {"subject", "a: b"}, {"cause", "is 0"}}));
}

}  // namespace
}  // namespace quadrat::server
