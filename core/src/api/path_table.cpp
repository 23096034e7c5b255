#include "api/path_table.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

#include "driftline/error.hpp"

namespace driftline {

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
    table.columns.push_back({name, std::vector(rows, std::numeric_limits<double>::quiet_NaN())});
  }
  return table;
}

std::vector<std::string> band_names(const Schema& schema) {
  std::vector<std::string> names;
  for (const std::string& name : schema.coordinates) {
    names.insert(names.end(), {name, name + "_lower", name + "_upper"});
  }
  return names;
}

std::vector<std::size_t> time_order(const std::vector<double>& times) {
  std::vector<std::size_t> order(times.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](std::size_t a, std::size_t b) { return times[a] < times[b]; });
  return order;
}

}  // namespace driftline
