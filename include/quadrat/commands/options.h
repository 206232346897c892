#pragma once

// An option is declared once. The command line, Python and HTTP each turn what they were given into
// a JSON object, which Options::assign reads.

#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/base/json_fwd.h"

namespace quadrat::commands {

struct Option {
  enum class Arity { flag, one, many };

  // What a value names. The server accepts only items of the collection, and no paths.
  enum class Names { nothing, item, path };

  std::string name;  // "tile_size", which is --tile-size
  std::string value_name;
  std::string help;
  Arity arity = Arity::one;
  std::function<void(const Json&)> assign;  // called once for each value
  Names names = Names::nothing;
  bool is_positional = false;
  std::string heading;  // in the help; empty among a command's main options

  Option& naming(Names what) {
    names = what;
    return *this;
  }
  Option& positional() {
    is_positional = true;
    return *this;
  }
};

// Each reads a JSON value, or the same as text from a command line, and throws UsageError.
void read(const Json& json, bool& value);
void read(const Json& json, int& value);
void read(const Json& json, double& value);
void read(const Json& json, std::string& value);
void read(const Json& json, std::filesystem::path& value);
void read(const Json& json, Address& value);
void read(const Json& json, std::vector<int>& values);               // "4,3,2"; "auto" for none
void read(const Json& json, std::vector<double>& values);            // likewise
void read(const Json& json, std::map<std::string, double>& values);  // adds "road=50,water=20"

template <class T>
void read(const Json& json, std::optional<T>& value) {
  read(json, value.emplace());
}

template <class T>
T read_as(const Json& json) {
  T value{};
  read(json, value);
  return value;
}

// The position of a word among `choices`, in any letter case.
std::size_t read_choice(const Json& json, const std::vector<std::string_view>& choices);

class Options {
 public:
  using Assign = std::function<void(const Json&)>;

  // Takes one value, or none if `value_name` is empty.
  Option& add(std::string name, std::string value_name, std::string help, Assign assign);

  template <class T>
  Option& add(std::string name, std::string value_name, T& target, std::string help) {
    return add(std::move(name), std::move(value_name), std::move(help),
               [&target](const Json& json) { read(json, target); })
        .naming(names_of<T>());
  }

  // May be repeated, or given a list.
  Option& add_many(std::string name, std::string value_name, std::string help, Assign assign);

  template <class T>
  Option& add_many(std::string name, std::string value_name, std::vector<T>& target,
                   std::string help) {
    return add_many(std::move(name), std::move(value_name), std::move(help),
                    [&target](const Json& json) { target.push_back(read_as<T>(json)); })
        .naming(names_of<T>());
  }

  // Adds `yes`, for a command that may announce a loss to its monitor.
  void add_consent() { add("yes", "", consents_, "Do not ask before erasing anything"); }
  bool consents() const { return consents_; }

  // The help shows the options that are added next under this heading, until an empty one.
  void start_heading(std::string heading) { heading_ = std::move(heading); }

  const std::deque<Option>& all() const { return options_; }

  // In the order of declaration. A null is the same as no value; an unknown name is refused.
  void assign(const Json& arguments) const;

 private:
  template <class T, class Value>
  static constexpr bool kHolds =
      std::is_same_v<T, Value> || std::is_same_v<T, std::optional<Value>>;

  template <class T>
  static constexpr Option::Names names_of() {
    if (kHolds<T, std::filesystem::path>) return Option::Names::path;
    return kHolds<T, Address> ? Option::Names::item : Option::Names::nothing;
  }

  std::deque<Option> options_;
  std::string heading_;
  bool consents_ = false;
};

}  // namespace quadrat::commands
