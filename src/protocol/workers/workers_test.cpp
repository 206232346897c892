#include <sys/socket.h>
#include <unistd.h>

#include <thread>

#include "base/testing.h"
#include "protocol/workers/pool.h"

namespace quadrat::workers {
namespace {

std::pair<Descriptor, Descriptor> connected() {
  int ends[2] = {-1, -1};
  EXPECT_EQ(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

TEST(Channel, CarriesMoreThanTheSocketHoldsAndThenReportsTheEnd) {
  auto ends = connected();
  Channel receiver(std::move(ends.first));
  EXPECT_FALSE(receiver.wait({}));
  const Json large{{"bytes", Json::binary(Bytes(3 << 20, 7))}};
  std::thread sending([&] {
    Channel sender(std::move(ends.second));
    EXPECT_TRUE(sender.send(large) && sender.send(Json::object()));
  });
  EXPECT_TRUE(receiver.receive().value() == large);
  EXPECT_TRUE(receiver.receive().value().empty());
  sending.join();
  EXPECT_TRUE(receiver.wait({}));
  EXPECT_FALSE(receiver.receive().has_value());
  EXPECT_FALSE(receiver.send(Json::object()));
}

TEST(Channel, TakesNothingButAWholeObjectForAMessage) {
  const auto is_received = [](std::uint64_t length, std::string_view cbor) {
    auto [ours, theirs] = connected();
    EXPECT_EQ(write(theirs.get(), &length, sizeof length), 8);
    EXPECT_EQ(write(theirs.get(), cbor.data(), cbor.size()), std::ssize(cbor));
    shutdown(theirs.get(), SHUT_WR);
    return Channel(std::move(ours)).receive().has_value();
  };
  EXPECT_TRUE(is_received(1, "\xA0"));  // {}
  EXPECT_FALSE(is_received(2, "\xA0"));
  EXPECT_FALSE(is_received(std::uint64_t{1} << 60, "\xA0"));
  EXPECT_FALSE(is_received(1, "\x80"));  // []
  EXPECT_FALSE(is_received(1, "\xFF"));
}

// An action that throws `thrown` as the parent would see it.
auto sent_home(const auto& thrown) {
  return [=] {
    try {
      throw thrown;
    } catch (const std::exception&) {
      throw_failure(current_failure(), "asked");
    }
  };
}

TEST(Failure, KeepsItsTypeSubjectAndCode) {
  EXPECT_THAT(sent_home(UsageError(About("k"), "is {}", "{odd}")),
              fails_with<UsageError>("k: is {odd}"));
  EXPECT_THAT(sent_home(Error("is cut short")), fails_with("asked: is cut short"));
  EXPECT_THAT(sent_home(std::bad_alloc()),
              fails_with<Lost>("asked: the decoder ran out of memory"));
  const auto full = std::make_error_code(std::errc::no_space_on_device);
  EXPECT_THAT(sent_home(SystemError(About("out"), full)),
              testing::Throws<SystemError>(testing::Property(&SystemError::code, full)));
}

// The real worker refuses a job that it does not have.
struct Unknown {
  static constexpr std::string_view kName = "no such job";
  std::string path = "a.jpg";
  using Reply = int;

  friend void to_json(Json& json, const Unknown&) { json = Json::object(); }
};

TEST(Pool, MoreCallersThanWorkersEachGetTheirOwnAnswer) {
  Pool pool(2);
  std::vector<std::thread> callers(5);
  for (std::size_t i = 0; i < callers.size(); ++i) {
    callers[i] = std::thread([&pool, path = fmt::format("{}.jpg", i)] {
      EXPECT_THAT([&] { pool.call(Unknown{path}); },
                  testing::Throws<Error>(testing::Property(&Error::subject, path)));
    });
  }
  for (std::thread& caller : callers) caller.join();
}

TEST(Pool, AWorkerThatCannotRunIsNoFaultOfTheFileAndCostsNoPlace) {
  Pool pool(1);
  const auto call = [&] { pool.call(Unknown()); };
  setenv("QUADRAT_WORKER", "/no/such/worker", 1);
  EXPECT_THAT(call, fails_with<Unavailable>("cannot start /no/such/worker"));
  setenv("QUADRAT_WORKER", "false", 1);
  EXPECT_THAT(call, fails_with<Unavailable>("does not run"));
  unsetenv("QUADRAT_WORKER");
  EXPECT_THAT(call, fails_with("a.jpg: "));
}

TEST(Pool, TheWaitForAWorkerCanBeCancelled) {
  EXPECT_THROW(Pool(0).call(Unknown(), {.should_stop = [] { return true; }}), Cancelled);
}

}  // namespace
}  // namespace quadrat::workers
