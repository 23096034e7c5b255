#include "values.hpp"

#include <algorithm>
#include <cstdint>

namespace driftline::bindings {
namespace {

// A call into JavaScript costs as much as copying thousands of bytes, so lists of text cross in
// one piece, with a NUL after each item.
void pack(std::string_view text, std::string& packed) {
  packed += text;
  std::replace(packed.end() - std::ssize(text), packed.end(), '\0', ' ');
  packed += '\0';
}

std::vector<std::string> unpack(std::string_view packed) {
  std::vector<std::string> texts;
  texts.reserve(std::ranges::count(packed, '\0'));
  for (; !packed.empty(); packed.remove_prefix(texts.back().size() + 1)) {
    texts.emplace_back(packed.substr(0, packed.find('\0')));
  }
  return texts;
}

std::vector<double> numbers_from_js(const val& numbers) {
  return emscripten::convertJSArrayToNumberVector<double>(numbers);
}

}  // namespace

void check_csv_size(double bytes) {
  if (bytes <= k_max_csv_bytes) return;
  throw Error(ErrorCode::limit, "the table is over " + std::to_string(k_max_csv_bytes / 1'000'000) +
                                    " MB, which is too much for WebAssembly: use the command line");
}

std::string bytes_from_js(const val& bytes) {
  std::string text(bytes["length"].as<std::size_t>(), '\0');
  auto* const start = reinterpret_cast<std::uint8_t*>(text.data());
  val(emscripten::typed_memory_view(text.size(), start)).call<void>("set", bytes);
  return text;
}

Table table_from_js(const val& data, const TableOptions& options) {
  if (data["columns"].isUndefined()) {
    check_csv_size(data["length"].as<double>());
    TableOptions decoded = options;
    decoded.encoding.clear();  // wasm/src/data.ts has already called TextDecoder.
    return read_csv(bytes_from_js(data), decoded);
  }
  Table table{.notes = emscripten::vecFromJSArray<std::string>(data["notes"])};
  for (const val& column : emscripten::vecFromJSArray<val>(data["columns"])) {
    table.columns.push_back({column["name"].as<std::string>(), numbers_from_js(column["cells"])});
    if (const val labels = column["labels"]; !labels.isUndefined()) {
      table.columns.back().labels = unpack(bytes_from_js(labels));
    }
  }
  return data["unread"].isTrue() ? read_columns(std::move(table), options) : std::move(table);
}

Time time_from_js(const val& time) {
  if (time.isNumber()) return time.as<double>();
  return time.as<std::string>();
}

Times times_from_js(const val& times) {
  if (times.isString()) return times.as<std::string>();
  return numbers_from_js(times);
}

std::map<std::string, double> row_from_js(const val& names, const val& cells) {
  const std::vector<double> numbers = numbers_from_js(cells);
  std::map<std::string, double> row;
  for (std::size_t i = 0; i < numbers.size(); ++i) row[names[i].as<std::string>()] = numbers[i];
  return row;
}

val bytes_to_js(std::string_view bytes) {
  const auto* const start = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return val(emscripten::typed_memory_view(bytes.size(), start)).call<val>("slice");
}

// `copyTable` in wasm/src/wire.ts describes the spans.
val table_to_js(const Table& table) {
  std::string headings;
  for (const Column& column : table.columns) pack(column.name, headings);
  for (const std::string& note : table.notes) pack(note, headings);

  std::vector<std::uint32_t> spans;
  const auto add_span = [&](const auto& items) {
    spans.push_back(reinterpret_cast<std::uintptr_t>(items.data()));
    spans.push_back(items.size());
  };
  add_span(headings);
  std::vector<std::string> labels(table.columns.size());
  for (std::size_t i = 0; i < labels.size(); ++i) {
    for (const std::string& label : table.columns[i].labels) pack(label, labels[i]);
    add_span(table.columns[i].cells);
    add_span(labels[i]);
  }
  static const val k_copy_table = val::module_property("copyTable");
  return k_copy_table(emscripten::typed_memory_view(spans.size(), spans.data()));
}

val forecast_to_js(Forecast forecast) {
  forecast.table.notes = std::move(forecast.notes);
  return table_to_js(forecast.table);
}

val evaluation_to_js(const Evaluation& evaluation) {
  val result = val::object();
  result.set("report", to_json(evaluation));
  if (evaluation.rows) result.set("rows", table_to_js(*evaluation.rows));
  return result;
}

}  // namespace driftline::bindings
