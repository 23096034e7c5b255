// Each method forecasts the bins of a later day that lie between two anchors, every fifth bin,
// having seen that day up to the anchor before them.
#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "experiments/baselines/kalman.hpp"
#include "experiments/experiment.hpp"

namespace driftline::experiments {
namespace {

constexpr std::size_t k_training_days = 100;
constexpr std::size_t k_anchor_gap = 5;
constexpr std::size_t k_rolling_days = 20;
constexpr std::size_t k_week = 5;
constexpr std::size_t k_copies = 512;  // An anchor's forecast averages this many simulations.

// Takes all that has been seen, of which the last day is NaN after the anchor. Returns the log
// volume of the bins `wanted`.
using Predictor =
    std::function<std::vector<double>(const Days& seen, const std::vector<double>& wanted)>;

Days read_days(const Run& run) {
  const Table table = run.data({});
  const auto cells = [&](const char* name) -> const std::vector<double>& {
    const auto column = std::ranges::find(table.columns, name, &Column::name);
    if (column == table.columns.end() || !column->labels.empty() ||
        std::ranges::any_of(column->cells, [](double cell) { return !std::isfinite(cell); })) {
      throw Error(ErrorCode::bad_table,
                  std::string("the table needs a number in every row of column ") + name);
    }
    return column->cells;
  };
  const auto &day = cells("day"), &bin = cells("bin"), &volume = cells("volume");
  std::map<double, std::map<double, double>> volumes;
  for (std::size_t row = 0; row < day.size(); ++row) volumes[day[row]][bin[row]] += volume[row];
  Days days;
  for (const auto& [date, bins] : volumes) {
    days.emplace_back();
    for (const auto& [time, shares] : bins) {
      if (shares > 1) days.back().push_back(std::log(shares));
    }
    if (days.back().size() != volumes.begin()->second.size() || bins.size() <= k_anchor_gap) {
      throw Error(
          ErrorCode::bad_table,
          "every day needs the same six or more bins, each with more than one share traded");
    }
  }
  if (days.size() <= k_training_days) {
    throw Error(ErrorCode::bad_table, "the table needs more than 100 days");
  }
  return days;
}

bool is_anchor(std::size_t bin, std::size_t bins) {
  return bin % k_anchor_gap == 0 || bin + 1 == bins;
}

std::vector<double> pick(const std::vector<double>& bins, const std::vector<double>& wanted) {
  std::vector<double> picked(wanted.size());
  std::ranges::transform(wanted, picked.begin(),
                         [&](double bin) { return bins[static_cast<std::size_t>(bin)]; });
  return picked;
}

std::vector<double> rolling_mean(const Days& seen, const std::vector<double>& wanted) {
  std::vector<double> means(seen.back().size());
  for (std::size_t back = 1; back <= k_rolling_days; ++back) {
    for (std::size_t bin = 0; bin < means.size(); ++bin) {
      means[bin] += std::exp(seen[seen.size() - 1 - back][bin]) / k_rolling_days;
    }
  }
  for (double& mean : means) mean = std::log(mean);
  interpolate(means);
  return pick(means, wanted);
}

// Returns the mean of what was seen on the `count` days before `day`.
double recent_level(const Days& days, std::size_t day, std::size_t count) {
  double sum = 0, values = 0;
  for (std::size_t earlier = day - std::min(day, count); earlier < day; ++earlier) {
    for (const double value : days[earlier]) {
      if (!std::isnan(value)) sum += value, ++values;
    }
  }
  return values > 0 ? sum / values : k_no_figure;
}

// Returns the days from `first` on, each a path, with what earlier days tell as covariates.
Table as_paths(const Days& days, std::size_t first) {
  Table table{{{"day"}, {"bin"}, {"volume"}, {"yesterday"}, {"week"}}};
  for (std::size_t day = first; day < days.size(); ++day) {
    for (std::size_t bin = 0; bin < days[day].size(); ++bin) {
      if (std::isnan(days[day][bin])) continue;
      auto column = table.columns.begin();
      for (const double cell : {static_cast<double>(day), static_cast<double>(bin), days[day][bin],
                                recent_level(days, day, 1), recent_level(days, day, k_week)}) {
        column++->cells.push_back(cell);
      }
    }
  }
  return table;
}

Predictor path_predictor(Run& run, const std::string& label, const Days& training,
                         Options options) {
  options.table = {.id = "day",
                   .time = "bin",
                   .columns = {"volume"},
                   .covariates = {{"yesterday", "week"}},
                   .kind = Kind::paths};
  return [model = run.fit(label, as_paths(training, 1), options)](
             const Days& seen, const std::vector<double>& wanted) {
    const Table forecast =
        model.forecast(as_paths(seen, seen.size() - 1), {.times = wanted, .threads = 1}).table;
    return std::ranges::find(forecast.columns, "volume", &Column::name)->cells;
  };
}

Predictor snapshot_predictor(Run& run, const std::string& label, const Days& training,
                             Options options) {
  options.table = {.time = "bin", .columns = {"volume"}, .kind = Kind::snapshots};
  const Table paths = as_paths(training, 0);
  return [model = run.fit(label, {{paths.columns[1], paths.columns[2]}}, options)](
             const Days& seen, const std::vector<double>& wanted) {
    const double anchor = wanted.front() - 1;
    const Table start{{{"bin", std::vector(k_copies, anchor)},
                       {"volume", std::vector(k_copies, pick(seen.back(), {anchor}).front())}}};
    const Table ends =
        model.forecast(start, {.times = wanted, .seed = seen.size(), .threads = 1}).table;
    std::vector<double> means(wanted.size());
    for (std::size_t row = 0; row < wanted.size() * k_copies; ++row) {
      means[row / k_copies] += ends.columns.back().cells[row] / k_copies;
    }
    return means;
  };
}

// Returns the MAPE of shares at each lead and over all, and then that of their logarithms.
ResultRow score(const std::string& label, const Predictor& predictor, const Days& visible,
                const Days& truth) {
  const std::size_t bins = truth.front().size();
  std::vector<double> errors(k_anchor_gap + 1), counts(errors.size());
  const auto add = [&](std::size_t column, double error) {
    errors[column] += std::abs(error);
    ++counts[column];
  };
  for (std::size_t day = k_training_days; day < truth.size(); ++day) {
    for (std::size_t anchor = 0; anchor + 2 < bins; anchor += k_anchor_gap) {
      Days seen(visible.begin(), visible.begin() + static_cast<std::ptrdiff_t>(day) + 1);
      std::fill(seen.back().begin() + static_cast<std::ptrdiff_t>(anchor) + 1, seen.back().end(),
                k_no_figure);
      std::vector<double> wanted;
      for (std::size_t bin = anchor + 1; !is_anchor(bin, bins); ++bin) {
        wanted.push_back(static_cast<double>(bin));
      }
      const std::vector<double> forecast = predictor(seen, wanted),
                                actual = pick(truth[day], wanted);
      for (std::size_t lead = 0; lead < wanted.size(); ++lead) {
        add(lead, std::exp(forecast[lead] - actual[lead]) - 1);
        add(k_anchor_gap - 1, std::exp(forecast[lead] - actual[lead]) - 1);
        add(k_anchor_gap, forecast[lead] / actual[lead] - 1);
      }
    }
  }
  std::ranges::transform(errors, counts, errors.begin(), std::divides());
  return {label, errors};
}

ResultTable compare(Run& run, const std::string& setting, const Days& visible, const Days& truth) {
  const Days training(visible.begin(), visible.begin() + k_training_days);
  Options options = run.options();
  options.effort = run.full() ? Effort::thorough : Effort::standard;
  Options weak = options;
  weak.method = Method::weak_form;
  weak.form = WeakForm::one_step;
  const VolumeKalman kalman = VolumeKalman::fit(training);

  ResultTable table{setting + ": MAPE of shares traded, by bins ahead",
                    {"1", "2", "3", "4", "all", "of logarithms"}};
  const auto add = [&](const std::string& label, const Predictor& predictor) {
    table.rows.push_back(score(label, predictor, visible, truth));
  };
  add("Rolling mean", rolling_mean);
  add("Kalman filter", [&](const Days& seen, const std::vector<double>& wanted) {
    return pick(kalman.predict(seen).back(), wanted);
  });
  add("Snapshots, weak form", snapshot_predictor(run, setting + ", weak form", training, weak));
  add("Snapshots, default", snapshot_predictor(run, setting + ", snapshots", training, options));
  add("Paths, default", path_predictor(run, setting + ", paths", training, options));
  return table;
}

std::vector<ResultTable> run_volume(Run& run) {
  const Days days = read_days(run);
  Days anchors = days;
  for (std::vector<double>& day : anchors) {
    for (std::size_t bin = 0; bin < day.size(); ++bin) {
      if (!is_anchor(bin, day.size())) day[bin] = k_no_figure;
    }
  }
  return {
      compare(run, "Only every fifth bin is ever seen", anchors, days),
      compare(run, "Every past bin is seen", days, days),
      {"Paper*: MAPE over three stocks and four times",
       {"least", "most"},
       {{"Rolling mean", {0.49, 0.55}},
        {"Kalman filter", {0.28, 0.49}},
        {"Weak form", {0.01, 0.14}}},
       {"* Cannot be compared with ours: other stocks, days and bins. Its weak-form errors are of "
        "the size of errors of logarithms, not of shares."}}};
}

}  // namespace

Experiment volume_experiment() {
  return {"volume",
          "Intraday traded volume, against a rolling mean and a Kalman filter (Ma et al. 2021)",
          run_volume, "volume_aapl.csv",
          "columns day, bin and volume (shares), all numbers, with the same bins on more than 100 "
          "days"};
}

}  // namespace driftline::experiments
