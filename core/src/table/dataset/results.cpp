#include "table/dataset/results.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <numeric>

#include "driftline/error.hpp"
#include "table/numbers.hpp"

namespace driftline::table {

void check_result_size(double cells) {
  constexpr double k_most_cells = sizeof(void*) < 8 ? 5e7 : 4e8;
  if (cells > k_most_cells) {
    throw Error(ErrorCode::limit, "the result would have more than " +
                                      std::to_string(static_cast<int>(k_most_cells / 1e6)) +
                                      " million cells; ask for fewer times or paths");
  }
}

Table path_table(const Schema& schema, const std::vector<std::string>& ids,
                 const std::vector<double>& times, const std::vector<std::string>& names) {
  check_result_size(static_cast<double>(ids.size()) * static_cast<double>(times.size()) *
                    static_cast<double>(names.size() + 2));
  const std::size_t rows = ids.size() * times.size();
  Table table;
  if (!schema.id.empty()) {
    Column& id = table.columns.emplace_back(Column{.name = schema.id, .labels = ids});
    id.cells.reserve(rows);
    for (std::size_t path = 0; path < ids.size(); ++path) {
      id.cells.insert(id.cells.end(), times.size(), static_cast<double>(path));
    }
  }
  for (Column& time : time_columns(times, schema)) {
    time.cells.resize(rows);
    for (std::size_t row = times.size(); row < rows; ++row) {
      time.cells[row] = time.cells[row - times.size()];
    }
    table.columns.push_back(std::move(time));
  }
  for (const std::string& name : names) {
    table.columns.push_back({name, std::vector(rows, k_empty_cell)});
  }
  return table;
}

std::string rounded_text(double value, int digits) {
  std::array<char, 32> text{};  // A stream would add its locales to the WebAssembly.
  std::snprintf(text.data(), text.size(), "%.*g", digits, value);
  return text.data();
}

SortedTimes::SortedTimes(const std::vector<double>& asked) : places(asked.size()) {
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return asked[place]; });
  times.reserve(asked.size());
  for (const std::size_t place : places) times.push_back(asked[place]);
}

std::vector<double> increasing(std::vector<double> times) {
  std::sort(times.begin(), times.end());
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

std::optional<double> parse_until(const std::optional<Time>& until, const Schema& schema) {
  return until ? std::optional(parse_time(*until, schema)) : std::nullopt;
}

}  // namespace driftline::table
