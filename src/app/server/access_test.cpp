#include "app/server/access.h"

#include "app/server/limits.h"
#include "app/server/quota.h"
#include "base/testing.h"

namespace quadrat::server {
namespace {

Request with_headers(const std::map<std::string, std::string>& headers) {
  return {
      .header = [=](const char* name) { return headers.contains(name) ? headers.at(name) : ""; }};
}

Status status_of(const auto& action) {
  try {
    action();
    return Status::ok;
  } catch (const Refusal& refusal) {
    return refusal.status;
  }
}

Status locality(const std::string& host, const std::string& origin = "") {
  return status_of([&] { require_local(with_headers({{"Host", host}, {"Origin", origin}})); });
}

TEST(Access, OnlyLoopbackNamesAreAnswered) {
  for (const char* host : {"localhost", "LocalHost:80", "127.0.0.1:8000", "[::1]", "[::1]:9"}) {
    EXPECT_EQ(locality(host), Status::ok) << host;
  }
  for (const char* host :
       {"", "example.org", "localhost.example.org", "127.0.0.1.example.org:80"}) {
    EXPECT_EQ(locality(host), Status::forbidden) << host;
  }
}

TEST(Access, OnlyTheServersOwnPageIsAnswered) {
  EXPECT_EQ(locality("localhost:1", "http://localhost:1"), Status::ok);
  for (const char* origin :
       {"http://localhost:2", "http://localhost:10", "http://example.org", "null"}) {
    EXPECT_EQ(locality("localhost:1", origin), Status::forbidden) << origin;
  }
}

TEST(Access, TheWholeTokenIsNeededInTheHeaderOrTheQuery) {
  const Access access;
  const std::string& token = access.token();
  for (const std::string& given :
       {token, std::string(), token.substr(1), token + "0", access.ticket(), Access().token()}) {
    Request in_query = with_headers({});
    in_query.query.emplace("token", given);
    for (const Request& request :
         {in_query, with_headers({{"Authorization", "Bearer " + given}})}) {
      EXPECT_EQ(status_of([&] { access.require_token(request); }),
                given == token ? Status::ok : Status::unauthorized);
    }
  }
}

TEST(Access, TheTicketServesOnceAndAWrongOneDoesNotSpendIt) {
  Access access;
  EXPECT_FALSE(access.redeem(access.token()));
  EXPECT_TRUE(access.redeem(access.ticket()));
  EXPECT_FALSE(access.redeem(access.ticket()));
}

TEST(Quota, RefusesOneTooManyUntilAPlaceIsGivenBack) {
  Quota quota(kUploadsAtOnce, "uploads");
  std::vector<decltype(quota.take())> places;
  const auto one_more = [&] { places.push_back(quota.take()); };
  for (int i = 0; i < kUploadsAtOnce; ++i) ASSERT_EQ(status_of(one_more), Status::ok);
  EXPECT_EQ(status_of(one_more), Status::too_many);
  places.pop_back();
  EXPECT_EQ(status_of(one_more), Status::ok);
  EXPECT_EQ(status_of(one_more), Status::too_many);
}

}  // namespace
}  // namespace quadrat::server
