// Reruns the figures of docs/benchmarks.md for equations.
// Usage: equation_accuracy CASE... [seeds=3] [data=FOLDER] [OPTION=VALUE]...
// With `data`, the noisy Lorenz tables are also written there, for peers/lorenz_pysindy.py.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <map>
#include <regex>

#include "accuracy.hpp"
#include "base/quantile.hpp"
#include "base/random.hpp"
#include "systems/dynamics.hpp"

namespace {

using namespace driftline;
using namespace accuracy;
using Terms = std::map<std::string, double>;  // A key is a coordinate and a term, as in "y: x*z".

double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

Model timed_fit(const Table& data, const Options& options, Figures& figures) {
  const double began = cpu_seconds();
  Model model = fit(data, options);
  figures["fit, CPU s"] = cpu_seconds() - began;
  return model;
}

// Reads the coefficients from the lines that give them in full.
void compare_terms(const Model& model, const Terms& truth, Figures& figures) {
  const std::regex pattern(R"(in d(\w+)/dt, the (?:coefficient of )?(\S+) is (\S+))");
  Terms misses = truth;
  int found = 0;
  int spurious = 0;
  for (const std::string& line : model.info().found) {
    std::smatch parts;
    if (!std::regex_search(line, parts, pattern)) continue;
    const std::string key = parts.str(1) + ": " + parts.str(2);
    ++(truth.contains(key) ? found : spurious);
    misses[key] -= std::stod(parts.str(3));
  }
  double worst = 0;
  double squares = 0;
  double true_squares = 0;
  for (const auto& [key, miss] : misses) squares += miss * miss;
  for (const auto& [key, value] : truth) {
    worst = std::max(worst, std::abs(misses[key] / value));
    true_squares += value * value;
  }
  figures["missing terms"] = static_cast<double>(truth.size()) - found;
  figures["spurious terms"] = spurious;
  figures["worst coefficient, %"] = 100 * worst;
  figures["coefficient error, %"] = 100 * std::sqrt(squares / true_squares);
}

Figures double_well(const Options& options) {
  Figures figures;
  const Table data = simulate(
      "double-well", {.count = 5, .observe = 1, .times = "0:199.8:0.2", .seed = options.seed});
  compare_terms(timed_fit(data, options, figures), {{"x: x", 1}, {"x: x^3", -1}}, figures);
  return figures;
}

// The share of new paths' values, forecast from the middle of the path, that lie below quantiles.
void add_coverage(const Model& model, const std::string& system, double end, std::uint64_t seed,
                  Figures& figures) {
  const std::vector<double> times{0, 0.5 * end, 0.6 * end, end};
  const Table test =
      simulate(system, {.count = 10000, .observe = 1, .times = times, .seed = 100 + seed});
  ForecastOptions request{.times = times, .until = times[1], .threads = 1, .level = 0.98};
  const Table forecast = model.forecast(test, request).table;
  for (std::size_t row = 0; row < 40000; ++row) {
    if (row % 4 < 2) continue;
    figures["below 1%"] += test.columns[2].cells[row] < forecast.columns[3].cells[row] ? 0.005 : 0;
    figures["above 99%"] += test.columns[2].cells[row] > forecast.columns[4].cells[row] ? 0.005 : 0;
  }
}

// The chance that a path stays within the system's 96% band at all of 100 times, and how far that
// of sampled futures is from it.
void add_window(const Model& model, const std::string& system, double step, Figures& figures) {
  constexpr int k_draws = 10000;
  std::vector<double> times;
  for (int i = 1; i <= 100; ++i) times.push_back(i * step);
  const Table exact =
      simulate(system, {.count = k_draws, .observe = 1, .times = times, .start = {1.5}});
  const Table start = read_csv("id,time,x\n0,0,1.5\n");
  const Table drawn = model.sample_paths(start, {.times = times, .threads = 1, .draws = k_draws});
  std::vector<std::pair<double, double>> window;
  for (std::size_t i = 0; i < times.size(); ++i) {
    std::vector<double> values(k_draws);
    for (std::size_t draw = 0; draw < k_draws; ++draw) {
      values[draw] = exact.columns.back().cells[100 * draw + i];
    }
    window.emplace_back(base::quantile(values, 0.02), base::quantile(values, 0.98));
  }
  const auto chance = [&](const std::vector<double>& x) {
    double inside = 0;
    for (std::size_t first = 0; first < x.size(); first += 100) {
      std::size_t i = 0;
      while (i < 100 && x[first + i] > window[i].first && x[first + i] < window[i].second) ++i;
      inside += i == 100 ? 1 : 0;
    }
    return inside / k_draws;
  };
  figures["window's chance"] = chance(exact.columns.back().cells);
  figures["window's chance, error"] =
      chance(drawn.columns.back().cells) - chance(exact.columns.back().cells);
  const double began = cpu_seconds();
  for (int i = 0; i < 10; ++i) {
    (void)model.sample_paths(start, {.times = times, .threads = 1, .draws = 1000});
  }
  figures["1,000 futures, CPU ms"] = 100 * (cpu_seconds() - began);
}

Figures noise(const std::string& system, double sigma, double power, const Options& options) {
  Figures figures;
  const Table data = simulate(system, {.seed = options.seed});
  const Model model = timed_fit(data, options, figures);
  std::vector<double> values = data.columns[2].cells;
  Table points{{{"x"}}};
  for (int i = 5; i <= 95; ++i) {
    points.columns[0].cells.push_back(base::quantile(values, i / 100.0));
  }
  const std::vector<double> fitted = model.noise(points).columns[0].cells;
  double& worst = figures["worst noise, %"];
  for (std::size_t i = 0; i < fitted.size(); ++i) {
    const double exact = sigma * std::pow(points.columns[0].cells[i], power);
    worst = std::max(worst, 100 * std::abs(fitted[i] / exact - 1));
  }
  add_coverage(model, system, 1, options.seed, figures);
  add_window(model, system, 0.01, figures);
  return figures;
}

Figures well_forecasts(const Options& options) {
  Figures figures;
  const Model model =
      timed_fit(simulate("double-well", {.count = 100, .observe = 0.5, .seed = options.seed}),
                options, figures);
  add_coverage(model, "double-well", 4, options.seed, figures);
  add_window(model, "double-well", 0.2, figures);
  return figures;
}

// The simulated system takes one step of RK4 between times, which a fit can match exactly. This
// solves each path again from its start with steps 20 times finer, as nature would.
void refine(Table& table) {
  simulation::Point<3> x{};
  const std::vector<double>& times = table.columns[1].cells;
  for (std::size_t row = 0; row < times.size(); ++row) {
    const long steps = times[row] == 0 ? 0 : std::lround((times[row] - times[row - 1]) * 1000);
    for (long i = 0; i < steps; ++i) x = simulation::rk4_step(x, 0.001, simulation::lorenz_field);
    for (std::size_t c = 0; c < 3; ++c) {
      if (steps == 0) x[c] = table.columns[2 + c].cells[row];
      table.columns[2 + c].cells[row] = x[c];
    }
  }
}

double variance(const std::vector<double>& values) {
  double mean = 0;
  double squares = 0;
  for (const double value : values) mean += value / static_cast<double>(values.size());
  for (const double value : values) squares += (value - mean) * (value - mean);
  return squares / static_cast<double>(values.size());
}

// The median time for which a forecast stays within 0.4 of the attractor's standard deviation.
double valid_time(const Model& model, bool fine, std::uint64_t seed) {
  constexpr double k_lyapunov_exponent = 0.9056;
  constexpr std::size_t k_times = 251;
  Table test =
      simulate("lorenz", {.count = 41, .observe = 1, .times = "0:25:0.1", .seed = 100 + seed});
  if (fine) refine(test);
  const Table forecast =
      model.forecast(test, {.times = "0:25:0.1", .until = 0.0, .threads = 1}).table;
  double limit = 0;
  for (std::size_t c = 0; c < 3; ++c) limit += 0.4 * 0.4 * variance(test.columns[2 + c].cells);
  const auto close = [&](std::size_t row) {
    double squares = 0;
    for (std::size_t c = 0; c < 3; ++c) {
      squares +=
          std::pow(forecast.columns[2 + 3 * c].cells[row] - test.columns[2 + c].cells[row], 2);
    }
    return squares <= limit;
  };
  std::vector<double> valid;
  for (std::size_t first = 0; first < test.columns[0].cells.size(); first += k_times) {
    std::size_t i = 0;
    while (i + 1 < k_times && close(first + i + 1)) ++i;
    valid.push_back(0.1 * static_cast<double>(i) * k_lyapunov_exponent);
  }
  return base::quantile(valid, 0.5);
}

Figures lorenz(const std::string& name, const Options& options) {
  const bool dense = name == "lorenz-noisy-dense";
  Table data = simulate(
      "lorenz", {.count = dense ? 100 : 1000, .observe = dense ? 1 : 0.1, .seed = options.seed});
  const bool noisy = name.starts_with("lorenz-noisy");
  if (name == "lorenz-fine") refine(data);
  base::Random random(options.seed, 7);
  for (std::size_t c = 2; c < 5 && noisy; ++c) {
    const double deviation = 0.02 * std::sqrt(variance(data.columns[c].cells));
    for (double& value : data.columns[c].cells) value += deviation * random.normal();
  }
  if (noisy && !data_folder.empty()) {
    std::ofstream(data_folder + "/" + name + "-" + std::to_string(options.seed) + ".csv")
        << to_csv(data);
  }
  Figures figures;
  const Model model = timed_fit(data, options, figures);
  compare_terms(model,
                {{"x: x", -10},
                 {"x: y", 10},
                 {"y: x", 28},
                 {"y: y", -1},
                 {"y: x*z", -1},
                 {"z: z", -8.0 / 3},
                 {"z: x*y", 1}},
                figures);
  if (!noisy) {
    figures["valid Lyapunov times"] = valid_time(model, name == "lorenz-fine", options.seed);
  }
  return figures;
}

Figures run(const std::string& name, const Options& options) {
  if (name == "double-well") return double_well(options);
  if (name == "double-well-forecasts") return well_forecasts(options);
  if (name == "cir") return noise(name, 0.8, 0.5, options);
  if (name == "gbm") return noise(name, 0.3, 1, options);
  if (name == "ou") return noise(name, 0.3, 0, options);
  for (const char* known : {"lorenz", "lorenz-fine", "lorenz-noisy", "lorenz-noisy-dense"}) {
    if (name == known) return lorenz(name, options);
  }
  throw std::runtime_error("there is no case called " + name);
}

}  // namespace

int main(int count, char** words) {
  return run_cases({words + 1, words + count}, run,
                   {.seed = 1, .threads = 1, .model = ModelType::sde});
}
