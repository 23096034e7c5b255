#include "request.hpp"

#include <emscripten/val.h>

#include <climits>
#include <cmath>
#include <cstdint>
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

Times as_times(const std::string& name, const json& value) {
  if (value.is_string()) return as_text(name, value);
  if (!value.is_array() || value.empty() || !value.front().is_string()) {
    return as_numbers(name, value);
  }
  std::string list;
  for (const json& item : value) {
    list += (list.empty() ? "" : ",") + as_text("an entry of " + name, item);
  }
  return list;
}

val strings_to_js(const std::vector<std::string>& strings) {
  return val::array(strings.begin(), strings.end());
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
  return {.times = take(object, "times", as_times),
          .until = take(object, "until", as_time),
          .truth = take(object, "truth", as_text).value_or(""),
          .options = parse_options(object.dump(), remembered)};
}

const Times& required_times(const Request& request) {
  if (!request.times) {
    throw Error(ErrorCode::bad_option, "times is missing: give a list, or \"START:STOP:STEP\"");
  }
  return *request.times;
}

SimulateOptions parse_simulation(std::string_view text) {
  json object = parse_object(text);
  SimulateOptions options{
      .count = take(object, "count", as_count),
      .observe = take(object, "observe", as_number),
      .times = take(object, "times", as_times),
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

Observation parse_observation(std::string_view text) {
  const json object = parse_object(text);
  Observation observation{.time = as_time("time", object.value("time", json()))};
  const json values = object.value("values", json());
  if (!values.is_object()) refuse("values", values, "an object of numbers by column name");
  for (const auto& [name, value] : values.items()) {
    if (!value.is_null() && value != "NaN") observation.values[name] = as_number(name, value);
  }
  return observation;
}

std::string bytes_from_js(const val& bytes) {
  std::string text(bytes["length"].as<std::size_t>(), '\0');
  auto* const start = reinterpret_cast<std::uint8_t*>(text.data());
  val(emscripten::typed_memory_view(text.size(), start)).call<void>("set", bytes);
  return text;
}

Table table_from_js(const val& data, const TableOptions& options) {
  if (data["columns"].isUndefined()) return read_csv(bytes_from_js(data), options);
  Table table{.notes = emscripten::vecFromJSArray<std::string>(data["notes"])};
  for (const val& column : emscripten::vecFromJSArray<val>(data["columns"])) {
    table.columns.push_back(
        {.name = column["name"].as<std::string>(),
         .cells = emscripten::convertJSArrayToNumberVector<double>(column["cells"]),
         .labels = emscripten::vecFromJSArray<std::string>(column["labels"])});
  }
  return table;
}

val bytes_to_js(std::string_view bytes) {
  const auto* const start = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return val(emscripten::typed_memory_view(bytes.size(), start)).call<val>("slice");
}

val table_to_js(const Table& table) {
  val columns = val::array();
  for (const auto& [name, cells, labels] : table.columns) {
    val column = val::object();
    column.set("name", name);
    column.set("cells",
               val(emscripten::typed_memory_view(cells.size(), cells.data())).call<val>("slice"));
    column.set("labels", strings_to_js(labels));
    columns.call<void>("push", column);
  }
  val result = val::object();
  result.set("columns", columns);
  result.set("notes", strings_to_js(table.notes));
  return result;
}

val forecast_to_js(Forecast forecast) {
  forecast.table.notes = std::move(forecast.notes);
  return table_to_js(forecast.table);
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
