// Reruns the accuracy figures of docs/benchmarks.md for paths.
// Usage: path_accuracy [CASE]... [seeds=3] [paths=20000] [data=FOLDER] [OPTION=VALUE]...
#include <cmath>
#include <ctime>
#include <numeric>
#include <set>
#include <span>

#include "accuracy.hpp"

namespace {

using namespace driftline;
using namespace accuracy;

Model timed_fit(const Table& data, const Options& options, Figures& figures) {
  const std::clock_t began = std::clock();
  Training training(data, options);
  while (training.step()) {
  }
  Model model = training.model();
  figures["CPU seconds"] = static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC;
  for (const BlendShare& share : model.info().blend) {
    figures["weight of " + share.model] = share.weight;
  }
  return model;
}

// Calls `use(path's row, grid step, coordinate, value)` for each value of a simulated table.
template <class Use>
void each_value(const Table& table, double step, Use use) {
  for (std::size_t row = 0; row < table.columns[0].cells.size(); ++row) {
    const auto path = static_cast<std::size_t>(table.columns[0].cells[row]);
    const std::size_t at = path * 101 + std::lround(table.columns[1].cells[row] / step);
    for (std::size_t c = 2; c < table.columns.size(); ++c) {
      if (!std::isnan(table.columns[c].cells[row])) use(at, c - 2, table.columns[c].cells[row]);
    }
  }
}

// The error of the exact conditional mean against the measurements, on the grid of 0.01.
double exact_error(const std::string& system, const Table& test, std::optional<double> until) {
  std::vector<double> just_before(101);
  for (int i = 0; i <= 100; ++i) just_before[i] = i * 0.01 - 1e-8;
  const Table exact =
      truth(system, test, just_before, until ? std::optional<Time>(*until) : std::nullopt);
  double squares = 0;
  double count = 0;
  each_value(test, 0.01, [&](std::size_t at, std::size_t c, double value) {
    if (static_cast<double>(at % 101) <= 100 * until.value_or(0)) return;
    squares += std::pow(exact.columns[2 + c].cells[at] - value, 2);
    ++count;
  });
  return squares / count;
}

// For each coordinate: the level of each forecast after `until`, and whether its band held the
// value.
using Outcomes = std::vector<std::pair<double, bool>>;
std::vector<Outcomes> band_outcomes(const Model& model, const Table& test, double until) {
  const Table wide = model.tidy(test);
  const std::vector<double>& ids = wide.columns[0].cells;
  std::vector<Outcomes> outcomes(model.info().reading.coordinates.size());
  for (auto first = ids.begin(), end = first; first != ids.end(); first = end) {
    end = std::upper_bound(first, ids.end(), *first);
    Table path;
    for (const Column& column : std::span(wide.columns).subspan(1)) {
      const auto from = column.cells.begin() + (first - ids.begin());
      path.columns.push_back({column.name, {from, from + (end - first)}});
    }
    const std::vector<double>& times = path.columns[0].cells;
    const Table forecast = model.forecast(path, {.times = times, .until = until}).table;
    const auto bands = std::span(forecast.columns).last(3 * outcomes.size());
    for (std::size_t i = 0; i < times.size() * outcomes.size(); ++i) {
      const std::size_t row = i / outcomes.size();
      const std::size_t c = i % outcomes.size();
      const double value = path.columns[1 + c].cells[row];
      if (times[row] <= until || std::isnan(value)) continue;
      const auto band = [&](int part) { return bands[3 * c + part].cells[row]; };
      outcomes[c].emplace_back(band(0), band(1) <= value && value <= band(2));
    }
  }
  return outcomes;
}

// The lowest and highest coverage over thirds of lead time and thirds of the forecast's level.
void add_coverage(const Model& model, const Table& test, double until, Figures& figures) {
  const PathScores scores = *model.evaluate(test, {.until = until}).paths;
  std::vector<double> shares(3);
  for (Outcomes& outcomes : band_outcomes(model, test, until)) {
    std::stable_sort(outcomes.begin(), outcomes.end(),
                     [](auto a, auto b) { return a.first < b.first; });
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      shares[3 * i / outcomes.size()] +=
          outcomes[i].second * 3.0 / static_cast<double>(scores.overall.count);
    }
  }
  for (const LeadErrors& lead : scores.by_lead) shares.push_back(lead.errors.coverage);
  figures["coverage"] = scores.overall.coverage;
  figures["coverage, lowest third"] = *std::min_element(shares.begin(), shares.end());
  figures["coverage, highest third"] = *std::max_element(shares.begin(), shares.end());
}

Figures simulated(const std::string& system, double observe, const Options& options) {
  Figures figures;
  const Model model = timed_fit(
      simulate(system, {.count = training_paths, .observe = observe, .seed = options.seed}),
      options, figures);
  const Table test =
      simulate(system, {.count = 4000, .observe = observe, .seed = 100 + options.seed});
  figures["MSE from x0"] = model.evaluate(test, {.until = 0.0, .truth = system}).paths->overall.mse;
  if (system == "pendulum") return figures;
  const Errors next = model.evaluate(test).paths->overall;
  figures["next, over last value"] = next.mse / next.last_value_mse;
  figures["next, over exact"] = next.mse / exact_error(system, test, {});
  figures["after 0.5, over exact"] =
      model.evaluate(test, {.until = 0.5}).paths->overall.mse / exact_error(system, test, 0.5);
  add_coverage(model, test, 0.5, figures);
  return figures;
}

double total_variance(const Table& table) {
  double total = 0;
  for (std::size_t c = 2; c < table.columns.size(); ++c) {
    const std::vector<double>& x = table.columns[c].cells;
    const auto n = static_cast<double>(x.size());
    total += std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / n -
             std::pow(std::accumulate(x.begin(), x.end(), 0.0) / n, 2);
  }
  return total;
}

double squared_distance(const Table& forecast, std::size_t row, const Table& actual,
                        std::size_t at) {
  double sum = 0;
  for (std::size_t c = 0; c < 3; ++c) {
    sum += std::pow(forecast.columns[2 + 3 * c].cells[row] - actual.columns[2 + c].cells[at], 2);
  }
  return sum;
}

Figures lorenz(const Options& options) {
  constexpr double k_lyapunov_exponent = 0.9056;
  constexpr std::size_t k_times = 501;
  Figures figures;
  const Model model = timed_fit(simulate("lorenz", {.count = training_paths, .seed = options.seed}),
                                options, figures);
  const Table test = simulate(
      "lorenz", {.count = 500, .observe = 1, .times = "0:10:0.02", .seed = 100 + options.seed});
  const Table forecast = model.forecast(test, {.times = "0:10:0.02", .until = 0.0}).table;
  const double limit = 0.4 * 0.4 * total_variance(test);
  std::vector<double> valid;
  for (std::size_t first = 0; first < 500 * k_times; first += k_times) {
    std::size_t i = 0;
    while (i < k_times && squared_distance(forecast, first + i, test, first + i) <= limit) ++i;
    valid.push_back(0.02 * static_cast<double>(i) * k_lyapunov_exponent);
  }
  std::sort(valid.begin(), valid.end());
  figures["median valid Lyapunov times"] = valid[valid.size() / 2];
  return figures;
}

Figures lorenz_series(const Options& options) {
  const Table series =
      simulate("lorenz", {.count = 1, .observe = 1, .times = "0:500:0.02", .seed = options.seed});
  Figures figures;
  const Model model =
      timed_fit(rows_where(series, [](std::size_t row) { return row < 20000; }), options, figures);
  const std::unique_ptr<Tracker> tracker = model.track();
  double squares = 0;
  for (std::size_t row = 0; row < 24975; ++row) {
    const auto at = [&](int column) { return series.columns[column].cells[row]; };
    tracker->observe(at(1), {{"x", at(2)}, {"y", at(3)}, {"z", at(4)}});
    if (row < 20000) continue;
    Table ahead = tracker->forecast(std::vector{at(1) + 0.5}).table;
    ahead.columns.insert(ahead.columns.begin(), Column{});
    squares += squared_distance(ahead, 0, series, row + 25) / 4975;
  }
  figures["share of variance left"] = squares / total_variance(series);
  return figures;
}

Figures real(const std::string& name, double until, const Options& options) {
  Figures figures;
  const Model model = timed_fit(read(name + "_train.csv"), options, figures);
  const Table test = read(name + "_test.csv");
  const Errors errors = model.evaluate(test, {.until = until}).paths->overall;
  figures["MSE"] = errors.mse;
  figures["last value"] = errors.last_value_mse;
  add_coverage(model, test, until, figures);
  return figures;
}

// The last 200 runs are forecast from their first half.
Figures physiome(const std::string& name, const Options& options) {
  const Table table = read("physiome/" + name + ".csv");
  const std::vector<double>& ids = cells(table, "id");
  const std::set<double> distinct(ids.begin(), ids.end());
  const double first_test = *std::prev(distinct.end(), 200);
  Figures figures;
  const Model model = timed_fit(
      rows_where(table, [&](std::size_t row) { return ids[row] < first_test; }), options, figures);
  const Table test = rows_where(table, [&](std::size_t row) { return ids[row] >= first_test; });
  const Errors errors = model.evaluate(test, {.until = 49.5}).paths->overall;
  figures["MSE"] = errors.mse;
  figures["coverage"] = errors.coverage;
  return figures;
}

// Five folds of subjects, each forecast from the first third of its measurements.
Figures subjects(const std::string& file, const TableOptions& reading, Options options) {
  options.table = reading;
  Table table = read("as_saved/" + file, reading);
  const std::vector<double> ids = cells(table, reading.id);
  Figures figures;
  Figures sums;
  for (int fold = 0; fold < 5; ++fold) {
    const auto held = [&](double id) { return std::lround(id) % 5 == fold; };
    const Model model = timed_fit(
        rows_where(table, [&](std::size_t row) { return !held(ids[row]); }), options, figures);
    for (const double id : std::set(ids.begin(), ids.end())) {
      Table subject = rows_where(table, [&](std::size_t row) { return ids[row] == id; });
      Table measured = rows_where(subject, [&](std::size_t row) {
        return !std::isnan(cells(subject, reading.columns[0])[row]);
      });
      const std::vector<double>& times = cells(measured, reading.time);
      if (!held(id) || times.size() < 2) continue;
      const double until = times[(times.size() + 2) / 3 - 1];
      const Errors errors = model.evaluate(subject, {.until = until}).paths->overall;
      const auto count = static_cast<double>(errors.count);
      sums["count"] += count;
      sums["MSE"] += errors.mse * count;
      sums["coverage"] += errors.coverage * count;
      sums["last value"] += errors.last_value_mse * count;
      sums["population mean"] += errors.population_mean_mse * count;
      if (reading.events.empty()) continue;
      const auto last_forecast = [&] {
        return model.forecast(subject, {std::vector{times.back()}, until})
            .table.columns[2]
            .cells[0];
      };
      const double planned = last_forecast();
      for (std::size_t row = 0; row < subject.columns[0].cells.size(); ++row) {
        if (cells(subject, reading.time)[row] > until) cells(subject, reading.events[0])[row] *= 2;
      }
      sums["rise from doubled doses"] += (last_forecast() - planned) * count;
    }
  }
  for (const auto& [name, sum] : sums) {
    if (name != "count") figures[name] = sum / sums["count"];
  }
  return figures;
}

Figures run(const std::string& name, Options options) {
  if (name == "gbm-dense") return simulated("gbm", 0.4, options);
  if (name == "lorenz") return lorenz(options);
  if (name == "lorenz-series") return lorenz_series(options);
  if (name.starts_with("physiome-")) return physiome(name.substr(9), options);
  if (name == "icu") return real("icu", 24, options);
  if (name == "filmed") {
    options.horizon = options.horizon.value_or(0.5);
    return real("filmed_pendulum", 0.09, options);
  }
  if (name == "theoph") return subjects("Theoph.csv", {"Subject", "Time", {"conc"}}, options);
  if (name == "chicks") return subjects("ChickWeight.csv", {"Chick", "Time", {"weight"}}, options);
  if (name == "phenobarb") {
    return subjects("Phenobarb.csv", {"Subject", "time", {"conc"}, {}, {"dose"}}, options);
  }
  return simulated(name, 0.1, options);
}

}  // namespace

int main(int count, char** words) { return run_cases({words + 1, words + count}, run); }
