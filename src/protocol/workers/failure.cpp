#include "protocol/workers/failure.h"

#include "base/json.h"

namespace quadrat::workers {
namespace {

enum class Kind { plain, usage, system, lost };

Json failure_of(Kind kind, const Error& error, int code = 0) {
  return {{"kind", kind}, {"subject", error.subject()}, {"cause", error.cause()}, {"code", code}};
}

}  // namespace

Json current_failure() {
  try {
    throw;
  } catch (const UsageError& error) {
    return failure_of(Kind::usage, error);
  } catch (const SystemError& error) {
    return failure_of(Kind::system, error, error.code().value());
  } catch (const Error& error) {
    return failure_of(Kind::plain, error);
  } catch (const std::bad_alloc&) {
    return failure_of(Kind::lost, Error("the decoder ran out of memory"));
  } catch (const std::system_error& error) {  // as when no thread can be started
    return failure_of(Kind::lost, Error("{}", error.what()));
  } catch (const std::exception& error) {
    return failure_of(Kind::plain, Error("{}", error.what()));
  }
}

void throw_failure(const Json& failure, const std::string& subject) {
  const std::string own = failure.at("subject");
  const About about(own.empty() ? subject : own);
  const std::string cause = failure.at("cause");
  switch (failure.at("kind").get<Kind>()) {
    case Kind::usage:
      throw UsageError(about, "{}", cause);
    case Kind::system:
      throw SystemError(about, {failure.at("code"), std::generic_category()});
    case Kind::lost:
      throw Lost(about, "{}", cause);
    default:
      throw Error(about, "{}", cause);
  }
}

}  // namespace quadrat::workers
