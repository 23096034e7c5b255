#include "settings.hpp"

#include <climits>
#include <cmath>
#include <nlohmann/json.hpp>

namespace driftline::bindings {
namespace {

using nlohmann::json;

[[noreturn]] void refuse(const std::string& name, const json& value, const std::string& rule) {
  throw Error(ErrorCode::bad_option, name + " is " + value.dump() + ", but must be " + rule);
}

json parse_object(std::string_view text) {
  json object = json::parse(text, nullptr, false);
  if (!object.is_object()) throw Error(ErrorCode::bad_option, "the options must be an object");
  return object;
}

// Removes a field from the object and converts it.
template <class Convert>
auto take(json& object, const std::string& name, Convert convert) {
  std::optional<decltype(convert(name, object))> result;
  if (const auto field = object.find(name); field != object.end()) {
    if (!field->is_null()) result = convert(name, *field);
    object.erase(field);
  }
  return result;
}

double as_number(const std::string& name, const json& value) {
  if (!value.is_number()) refuse(name, value, "a finite number");
  return value.get<double>();
}

int as_count(const std::string& name, const json& value) {
  const double number = as_number(name, value);
  if (number != std::floor(number) || std::abs(number) > INT_MAX) {
    refuse(name, value, "a whole number below 2^31");
  }
  return static_cast<int>(number);
}

std::string as_text(const std::string& name, const json& value) {
  if (!value.is_string()) refuse(name, value, "text");
  return value.get<std::string>();
}

std::vector<double> as_numbers(const std::string& name, const json& value) {
  if (!value.is_array()) refuse(name, value, "a list of numbers");
  std::vector<double> numbers;
  for (const json& item : value) numbers.push_back(as_number("an entry of " + name, item));
  return numbers;
}

Time as_time(const std::string& name, const json& value) {
  if (value.is_string()) return as_text(name, value);
  return as_number(name, value);
}

}  // namespace

Options parse_options(std::string_view text, const TableOptions& remembered) {
  Options options{.table = remembered};
  options.set_json(text);
  options.threads = 1;
  return options;
}

Request parse_request(std::string_view text, const TableOptions& remembered) {
  json object = parse_object(text);
  return {.until = take(object, "until", as_time),
          .truth = take(object, "truth", as_text).value_or(""),
          .options = parse_options(object.dump(), remembered)};
}

SimulateOptions parse_simulation(std::string_view text) {
  json object = parse_object(text);
  SimulateOptions options{
      .count = take(object, "count", as_count),
      .observe = take(object, "observe", as_number),
      .start = take(object, "start", as_numbers).value_or(std::vector<double>{})};
  for (const auto& [name, value] : object.items()) {
    if (name == "seed") continue;
    throw Error(
        ErrorCode::bad_option,
        "there is no option \"" + name + "\"; the options are count, observe, times, start, seed");
  }
  options.seed = parse_options(object.dump()).seed;
  return options;
}

std::string systems_to_json() {
  json list = json::array();
  for (const SystemInfo& system : systems()) {
    list.push_back({{"name", system.name},
                    {"kind", system.kind == Kind::paths ? "paths" : "snapshots"},
                    {"description", system.description},
                    {"coordinates", system.coordinates},
                    {"step", system.step},
                    {"sigma", system.sigma}});
  }
  return list.dump();
}

}  // namespace driftline::bindings
