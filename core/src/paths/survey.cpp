#include "paths/survey.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "driftline/error.hpp"
#include "paths/quantile.hpp"

namespace driftline {
namespace {

double mean_between(const std::vector<double>& values, double least, double most) {
  double sum = 0;
  double count = 0;
  for (const double value : values) {
    if (value < least || value > most) continue;
    sum += value;
    ++count;
  }
  return sum / count;
}

std::size_t count_present(std::span<const double> values) {
  return std::count_if(values.begin(), values.end(), [](double x) { return !std::isnan(x); });
}

}  // namespace

Survey survey_paths(const Dataset& data) {
  const std::size_t d = data.schema.coordinates.size();
  Survey survey{.rows = data.times.size()};
  std::vector<double> gaps;
  std::vector<double> firsts;
  std::vector<double> spans;
  std::vector<std::size_t> lengths;
  std::size_t blank_starts = 0;
  bool learnable = false;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    const std::size_t first = data.starts[path];
    const std::size_t end = data.starts[path + 1];
    for (std::size_t row = first; row < end; ++row) {
      const std::size_t present = count_present(data.row(row).first(d));
      survey.values += present;
      survey.masked |= present > 0 && present < d;
      learnable |= present > 0 && row > first;
      if (row > first) gaps.push_back(data.times[row] - data.times[row - 1]);
      if (row == first && present == 0 && count_present(data.row(row)) > 0) ++blank_starts;
    }
    if (end - first < 2) continue;
    firsts.push_back(data.times[first]);
    spans.push_back(data.times[end - 1] - data.times[first]);
    lengths.push_back(end - first);
  }
  if (!learnable) {
    throw Error(ErrorCode::bad_table,
                "no path is measured at two times, so there is no movement to learn from");
  }
  survey.paths = spans.size();
  survey.blank_starts = !data.schema.events.empty() || blank_starts * 20 > data.groups();
  survey.masked |= survey.blank_starts;

  std::sort(lengths.begin(), lengths.end());
  std::size_t counted = 0;
  for (const std::size_t length : lengths) {
    survey.usual_rows = length;
    counted += length;
    if (2 * counted >= gaps.size() + survey.paths) break;
  }

  // Averaging the gaps that are alike undoes the rounding of large times.
  const double fine = quantile(gaps, 0.02);
  survey.fine_gap = mean_between(gaps, fine * 0.999, fine * 1.001);
  survey.usual_gap = mean_between(gaps, 0, quantile(gaps, 0.9) * 1.001);
  survey.span = std::min(quantile(spans, 1), 2 * quantile(spans, 0.9));

  survey.start = quantile(firsts, 0.1);
  survey.shared_start = quantile(firsts, 0.6) - survey.start <= 0.02 * survey.span;
  if (!std::isfinite(survey.span) || survey.fine_gap < 1e-290) {
    throw Error(ErrorCode::bad_table, "the times are too far apart or too close to compute with");
  }
  return survey;
}

Observed survey_population(const Dataset& data, const Scaling& scaling, bool windowed) {
  const std::size_t d = data.schema.coordinates.size();
  struct Seen {
    std::vector<float> values;
    double least = 0, squared_change = 0, changes = 0;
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
        if (first || windowed) {  // a window may start anywhere
          ++seen.firsts;
          seen.first_sum += value;
          seen.first_squares += double{value} * value;
        }
        if (!first) {
          seen.squared_change += std::pow(double{value} - seen.values.back(), 2);
          ++seen.changes;
        }
        seen.least = seen.values.empty() ? values[c] : std::min(seen.least, values[c]);
        seen.path = path;
        seen.values.push_back(value);
      }
    }
  }

  Observed population;
  for (std::size_t c = 0; c < d; ++c) {
    std::vector<float>& values = columns[c].values;
    if (values.empty()) values.push_back(0);
    const double count = static_cast<double>(values.size());
    population.mean.push_back(std::accumulate(values.begin(), values.end(), 0.0) / count);
    population.lower.push_back(quantile(values, 0.05));
    population.upper.push_back(quantile(values, 0.95));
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
    const double range = (*most - *least) * scaling.scale[c];
    population.floor.push_back(columns[c].least >= 0 && columns[c].least <= range ? 1 : 0);
  }
  return population;
}

Scaling path_scaling(const Dataset& data) {
  Scaling scaling = Scaling::standardising(data);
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

}  // namespace driftline
