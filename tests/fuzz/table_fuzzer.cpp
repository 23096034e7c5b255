// Any bytes are either refused with an Error, or give a dataset that keeps its promises.

#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "driftline/error.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline {
namespace {

void expect(bool holds) {
  if (!holds) std::abort();
}

void check(const table::Dataset& data) {
  const bool paths = data.schema.kind == Kind::paths;
  expect(data.groups() > 0 && data.starts.back() == data.times.size());
  expect(data.values.size() == data.times.size() * data.schema.width());
  expect(data.ids.size() == (paths ? data.groups() : 0));
  for (std::size_t group = 0; group < data.groups(); ++group) {
    expect(data.starts[group] < data.starts[group + 1]);
    for (std::size_t row = data.starts[group] + 1; row < data.starts[group + 1]; ++row) {
      expect(paths ? data.times[row - 1] < data.times[row]
                   : data.times[row - 1] == data.times[row]);
    }
  }
  for (const double time : data.times) expect(std::isfinite(time));
  for (const double value : data.values) {
    expect(std::isfinite(value) || (paths && std::isnan(value)));
  }
}

// The first byte picks the options, and the rest of its line is a request for times.
void exercise(unsigned choices, std::string_view times, std::string_view text) {
  TableOptions options;
  if ((choices & 1) != 0) options.kind = (choices & 2) != 0 ? Kind::paths : Kind::snapshots;
  if ((choices & 4) != 0) options.missing = {"-200", "x"};
  if ((choices & 8) != 0) options.date_order = DateOrder::month_first;
  if ((choices & 16) != 0) options.events = {"dose"};
  if ((choices & 32) != 0) options.time_format = (choices & 2) != 0 ? "%y%m%d" : "%d %b %H:%M";
  if ((choices & 64) != 0) options.header = 2;
  if ((choices & 128) != 0) options.covariates = {{"arm"}};
  const Table table = read_csv(text, options);
  static_cast<void>(to_csv(table));
  const table::Dataset data = table::arrange(table, options);
  check(data);
  static_cast<void>(to_csv({table::time_columns(data.times, data.schema)}));

  const table::Schema schema = table::schema_from_json(table::schema_to_json(data.schema));
  check(table::arrange(read_csv(text.substr(0, text.size() * 3 / 4), table::table_options(schema)),
                       schema, {}));
  auto asked = table::parse_times(std::string(times), schema);
  asked.resize(std::min<std::size_t>(asked.size(), 100));
  static_cast<void>(to_csv({table::time_columns(asked, schema)}));
}

}  // namespace
}  // namespace driftline

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(bytes), size);
  const auto line = input.find('\n', 1);
  if (line == std::string_view::npos) return -1;
  try {
    driftline::exercise(bytes[0], input.substr(1, line - 1), input.substr(line + 1));
  } catch (const driftline::Error&) {
    return 0;
  }
  return 0;
}
