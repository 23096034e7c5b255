#include "values.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>

namespace driftline::bindings {
namespace {

template <class T>
using Given = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

template <class T>
std::vector<double> cells_from(nb::handle array) {
  const auto given = nb::cast<Given<T>>(array);
  return {given.data(), given.data() + given.size()};
}

Column column_from(nb::handle column) {
  auto name = nb::cast<std::string>(column.attr("name"));
  if (const nb::object labels = column.attr("labels"); !labels.is_none()) {
    std::vector<double> cells = cells_from<std::intptr_t>(column.attr("cells"));
    std::ranges::replace(cells, -1.0, NAN);
    return {std::move(name), std::move(cells), nb::cast<std::vector<std::string>>(labels)};
  }
  std::vector<double> cells = cells_from<double>(column.attr("cells"));
  if (!nb::cast<bool>(column.attr("dates"))) return {std::move(name), std::move(cells)};
  const auto zone = nb::cast<std::optional<int>>(column.attr("zone"));
  return released([&] { return date_column(std::move(name), std::move(cells), zone); });
}

// The array takes over the vector's memory.
template <class T>
nb::object array_of(std::vector<T> values) {
  auto* const kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(
      kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return nb::ndarray<nb::numpy, T, nb::ndim<1>>(kept->data(), {kept->size()}, owner).cast();
}

nb::tuple column_to_python(Column column) {
  if (column.labels.empty()) {
    return nb::make_tuple(column.name, array_of(std::move(column.cells)), nb::none(), nb::none());
  }
  std::vector<std::intptr_t> codes(column.cells.size());
  std::ranges::transform(column.cells, codes.begin(), [](double cell) {
    return std::isnan(cell) ? -1 : static_cast<std::intptr_t>(cell);
  });
  if (!column.times) {
    return nb::make_tuple(column.name, array_of(std::move(codes)), column.labels, nb::none());
  }
  const TimeForm& form = column.times->form;
  const bool zoned = form.pattern.find("%z") != std::string::npos;
  return nb::make_tuple(
      column.name, array_of(std::move(codes)), array_of(column.times->seconds),
      nb::make_tuple(form.has_dates(), zoned ? std::optional(form.offset) : std::nullopt));
}

}  // namespace

Table table_from_python(nb::handle data, const TableOptions& options) {
  if (nb::isinstance<nb::bytes>(data)) {
    const auto bytes = nb::borrow<nb::bytes>(data);
    const std::string_view text(bytes.c_str(), bytes.size());
    return released([&] { return read_csv(text, options); });
  }
  Table table;
  for (const nb::handle column : data) table.columns.push_back(column_from(column));
  return released([&] { return read_columns(std::move(table), options); });
}

nb::tuple table_to_python(Table table) {
  nb::list columns;
  for (Column& column : table.columns) columns.append(column_to_python(std::move(column)));
  return nb::make_tuple(columns, table.notes);
}

nb::tuple forecast_to_python(Forecast forecast) {
  forecast.table.notes = std::move(forecast.notes);
  return table_to_python(std::move(forecast.table));
}

nb::tuple evaluation_to_python(Evaluation evaluation) {
  const nb::object rows =
      evaluation.rows ? nb::object(table_to_python(std::move(*evaluation.rows))) : nb::none();
  return nb::make_tuple(to_json(evaluation), rows);
}

}  // namespace driftline::bindings
