#include "paths/jump_ode/training/population.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/quantile.hpp"

namespace driftline::paths::jump_ode {

Population summarise_population(const table::Dataset& data, const training::Scaling& scaling,
                                bool windowed) {
  const std::size_t d = data.schema.coordinates.size();
  struct Seen {
    std::vector<float> values;
    double squared_change = 0, changes = 0;
    double firsts = 0, first_sum = 0, first_squares = 0;
    std::size_t path = 0;
  };
  std::vector<Seen> columns(d);
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
      const std::span<const double> values = data.row(row);
      for (std::size_t c = 0; c < d; ++c) {
        if (std::isnan(values[c])) continue;
        Seen& seen = columns[c];
        const float value = scaling.apply(c, values[c]);
        const bool first = seen.values.empty() || seen.path != path;
        if (first || windowed) {  // A window may start anywhere.
          ++seen.firsts;
          seen.first_sum += value;
          seen.first_squares += double{value} * value;
        }
        if (!first) {
          seen.squared_change += std::pow(double{value} - seen.values.back(), 2);
          ++seen.changes;
        }
        seen.path = path;
        seen.values.push_back(value);
      }
    }
  }

  Population population;
  for (std::size_t c = 0; c < d; ++c) {
    std::vector<float>& values = columns[c].values;
    if (values.empty()) values.push_back(0);
    const double count = static_cast<double>(values.size());
    population.mean.push_back(std::accumulate(values.begin(), values.end(), 0.0) / count);
    population.lower.push_back(base::quantile(values, 0.05));
    population.upper.push_back(base::quantile(values, 0.95));
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    population.least.push_back(*least);
    population.most.push_back(*most);
    const double change =
        std::sqrt((columns[c].squared_change + 1e-4) / (columns[c].changes + 1e-4));
    population.change.push_back(std::clamp(change, 0.02, 1.0));
    const double firsts = std::max(columns[c].firsts, 1.0);
    const double first_mean = columns[c].first_sum / firsts;
    const double first_variance = columns[c].first_squares / firsts - first_mean * first_mean;
    population.first_mean.push_back(first_mean);
    population.first_spread.push_back(first_variance < 1e-8 ? 1 : std::sqrt(first_variance));
  }
  return population;
}

training::Scaling path_scaling(const table::Dataset& data) {
  training::Scaling scaling = training::Scaling::standardising(data);
  const std::size_t width = data.schema.width();
  for (std::size_t column = width - data.schema.events.size(); column < width; ++column) {
    double squares = 0;
    double count = 0;
    for (std::size_t row = 0; row < data.times.size(); ++row) {
      const double amount = data.row(row)[column];
      if (!(std::abs(amount) > 0)) continue;
      squares += amount * amount;
      ++count;
    }
    scaling.centre[column] = 0;
    scaling.scale[column] = squares > 0 ? std::sqrt(squares / count) : 1;
  }
  return scaling;
}

}  // namespace driftline::paths::jump_ode
