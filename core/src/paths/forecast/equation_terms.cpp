// The drift and the noise of a model that has an equation, at given points.

#include <algorithm>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "paths/equation/equation_model.hpp"
#include "paths/forecast/path_forecaster.hpp"

namespace driftline::paths {
namespace {

using equation::EquationModel;

Table evaluate_term(const EquationModel& model,
                    void (EquationModel::*term)(std::span<double>) const,
                    const std::vector<std::string>& names, const Table& points) {
  const std::size_t d = names.size();
  const std::size_t rows = points.columns.empty() ? 0 : points.columns.front().cells.size();
  std::vector<double> values(rows * d);
  for (std::size_t c = 0; c < d; ++c) {
    const auto column = std::ranges::find(points.columns, names[c], &Column::name);
    if (column == points.columns.end() || !column->labels.empty() || column->cells.size() != rows) {
      base::refuse_table("the points need a column of numbers called " + base::in_quotes(names[c]) +
                         ", which is a coordinate of the model");
    }
    for (std::size_t row = 0; row < rows; ++row) values[row * d + c] = column->cells[row];
  }
  (model.*term)(values);
  Table table;
  for (std::size_t c = 0; c < d; ++c) {
    std::vector<double>& cells = table.columns.emplace_back(Column{names[c]}).cells;
    for (std::size_t row = 0; row < rows; ++row) cells.push_back(values[row * d + c]);
  }
  return table;
}

}  // namespace

const EquationModel* PathForecaster::equation_part() const {
  for (const Member& member : blend_.members) {
    if (member.model->type() == EquationModel::k_type) {
      return static_cast<const EquationModel*>(member.model.get());
    }
  }
  return nullptr;
}

Table PathForecaster::drift(const Table& points) const {
  if (equation_part() == nullptr) return Forecaster::drift(points);
  return evaluate_term(*equation_part(), &EquationModel::drift, origin().schema.coordinates,
                       points);
}

Table PathForecaster::noise(const Table& points) const {
  if (equation_part() == nullptr) return Forecaster::noise(points);
  return evaluate_term(*equation_part(), &EquationModel::noise, origin().schema.coordinates,
                       points);
}

}  // namespace driftline::paths
