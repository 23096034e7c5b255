// Reruns the figures of docs/benchmarks.md for sampled futures, quantiles and filled gaps.
// Usage: future_accuracy [SYSTEM | fill-noisy-bm | fill-ou | fill-bilirubin]... as path_accuracy
#include <Eigen/Cholesky>
#include <cmath>

#include "accuracy.hpp"
#include "base/quantile.hpp"
#include "base/random.hpp"

namespace {

using namespace driftline;
using namespace accuracy;

constexpr int k_histories = 10;
constexpr int k_draws = 10000;
constexpr std::size_t k_grid = 101;  // The simulated systems run from 0 to 1 in steps of 0.01.
constexpr std::size_t k_ahead = 50;

// The lowest and the highest value of each future.
std::pair<std::vector<double>, std::vector<double>> ranges(const std::vector<double>& futures) {
  std::vector<double> lowest, highest;
  for (auto first = futures.begin(); first != futures.end(); first += k_ahead) {
    lowest.push_back(*std::min_element(first, first + k_ahead));
    highest.push_back(*std::max_element(first, first + k_ahead));
  }
  return {lowest, highest};
}

double chance_inside(const std::vector<double>& futures, double lower, double upper) {
  const auto [lowest, highest] = ranges(futures);
  double inside = 0;
  for (std::size_t i = 0; i < lowest.size(); ++i) {
    inside += lowest[i] > lower && highest[i] < upper ? 1 : 0;
  }
  return inside / static_cast<double>(lowest.size());
}

double last_correlation(const Table& futures) {
  const auto last = [&](const char* name) -> Eigen::VectorXd {
    const Eigen::ArrayXd values =
        Eigen::ArrayXXd::Map(cells(futures, name).data(), k_ahead, k_draws)
            .bottomRows(1)
            .transpose();
    return (values - values.mean()).matrix().normalized();
  };
  return last("x").dot(last("y"));
}

// Paths from 0 to 0.5 with every value seen. `simulate` shows paired-bm one coordinate at a time.
Table whole_paths(const std::string& system, int count, std::vector<double> start,
                  std::uint64_t seed) {
  Table table = simulate(system, {.count = count,
                                  .observe = 1,
                                  .times = "0:0.5:0.01",
                                  .start = std::move(start),
                                  .seed = seed});
  if (system != "paired-bm") return table;
  base::Random random(seed);
  std::vector<double>&x = cells(table, "x"), &y = cells(table, "y");
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (row % (k_ahead + 1) == 0) continue;
    const double shared = 0.1 * random.normal();
    x[row] = x[row - 1] + shared;
    y[row] = y[row - 1] + 0.9 * shared + std::sqrt(1 - 0.9 * 0.9) * 0.1 * random.normal();
  }
  return table;
}

// Shows x at every tenth time, and any y just before it.
Table history_of(Table path) {
  for (std::size_t row = 1; row <= k_ahead; ++row) {
    if (row % 10 != 0) cells(path, "x")[row] = NAN;
    if (row % 10 != 9 && path.columns.back().name == "y") cells(path, "y")[row] = NAN;
  }
  return path;
}

// These systems are Markov and do not depend on the time, so the exact futures from 0.5 on are
// the system's own paths from the value at 0.5.
void add_windows(const Model& model, const std::string& system, std::uint64_t seed,
                 Figures& figures) {
  for (int h = 0; h < k_histories; ++h) {
    const Table whole = whole_paths(system, 1, {}, 1000 * seed + h);
    std::vector<double> start;
    for (std::size_t c = 2; c < whole.columns.size(); ++c) {
      start.push_back(whole.columns[c].cells[50]);
    }
    const Table exact = rows_where(whole_paths(system, k_draws, start, 7),
                                   [](std::size_t row) { return row % (k_ahead + 1) > 0; });
    const Table drawn = model.sample_paths(
        history_of(whole), {.times = "0.51:1:0.01", .seed = seed, .draws = k_draws});

    auto [lowest, highest] = ranges(cells(exact, "x"));
    const double lower = base::quantile(lowest, 0.2), upper = base::quantile(highest, 0.8);
    const double miss = std::abs(chance_inside(cells(drawn, "x"), lower, upper) -
                                 chance_inside(cells(exact, "x"), lower, upper));
    figures["window's chance, mean miss"] += miss / k_histories;
    figures["window's chance, worst miss"] = std::max(figures["window's chance, worst miss"], miss);
    if (start.size() == 2) {
      figures["correlation's miss"] +=
          std::abs(last_correlation(drawn) - last_correlation(exact)) / k_histories;
    }
  }
}

Table simulate_test(const std::string& system, std::uint64_t seed, int count,
                    std::optional<double> observe = {}) {
  return simulate(system, {.count = count, .observe = observe, .seed = 100 + seed});
}

Figures futures(const std::string& system, const Options& options) {
  const Model model =
      fit(simulate(system, {.count = training_paths, .seed = options.seed}), options);
  Figures figures;
  add_windows(model, system, options.seed, figures);
  const Table ahead =
      model
          .forecast(simulate_test(system, options.seed, 8000),
                    {.times = "0.51:1:0.01", .until = 0.5, .quantiles = {0.01, 0.99}})
          .table;
  const Table whole = simulate_test(system, options.seed, 8000, 1);
  for (const char* name : {"x_q0.01", "x_q0.99"}) {
    const std::vector<double>&quantiles = cells(ahead, name), &values = cells(whole, "x");
    double below = 0, count = 0;
    for (std::size_t i = 0; i < quantiles.size(); ++i) {
      const double value = values[i / k_ahead * k_grid + 51 + i % k_ahead];
      below += value < quantiles[i] ? 1 : 0;
      count += std::isnan(value) ? 0 : 1;
    }
    figures[std::string("% below ") + name] = 100 * below / count;
  }
  return figures;
}

// The mean and the covariance of a Gaussian system's measurements on its grid.
std::pair<Eigen::VectorXd, Eigen::MatrixXd> law_of(const std::string& system) {
  const bool reverts = system == "ou";
  const double kept = reverts ? 0.98 : 1, step_variance = reverts ? 0.09 * 0.01 : 0.01;
  Eigen::VectorXd mean = Eigen::VectorXd::Constant(k_grid, reverts ? 1 : 0);
  Eigen::MatrixXd shocks = Eigen::MatrixXd::Zero(k_grid, k_grid);
  for (int i = 1; i < mean.size(); ++i) {
    mean[i] = kept * mean[i - 1] + (1 - kept) * 4;
    shocks.row(i) = kept * shocks.row(i - 1);
    shocks(i, i) = std::sqrt(step_variance);
  }
  Eigen::MatrixXd covariance = shocks * shocks.transpose();
  covariance.diagonal().array() += reverts ? 1e-12 : 0.25;
  return {mean, covariance};
}

Figures fill_simulated(const std::string& system, const Options& options) {
  constexpr int k_paths = 2000;
  const Model model =
      fit(simulate(system, {.count = training_paths, .seed = options.seed}), options);
  const Table test = simulate_test(system, options.seed, k_paths);
  const Table whole = simulate_test(system, options.seed, k_paths, 1);
  const Table filled = model.fill(test, {.times = "0:1:0.01"}).table;
  const auto [mean, covariance] = law_of(system);
  std::vector<std::vector<int>> seen(k_paths);
  for (std::size_t row = 0; row < cells(test, "id").size(); ++row) {
    const auto step = static_cast<int>(std::lround(100 * cells(test, "time")[row]));
    if (step > 0) seen[static_cast<std::size_t>(cells(test, "id")[row])].push_back(step);
  }
  double ours = 0, exact = 0;
  for (std::size_t path = 0; path < k_paths; ++path) {
    const auto of = [&](const Table& table) {
      return Eigen::VectorXd::Map(&cells(table, "x")[path * k_grid], k_grid);
    };
    const Eigen::VectorXd centred = of(whole) - mean;
    const Eigen::MatrixXd known = covariance(seen[path], seen[path]);
    const Eigen::VectorXd weights = known.llt().solve(centred(seen[path]).eval());
    exact += (covariance(Eigen::placeholders::all, seen[path]) * weights - centred).squaredNorm();
    ours += (of(filled) - of(whole)).squaredNorm();
  }
  return {{"MSE over the exact smoother's", ours / exact}};
}

// Every third inner visit is hidden from the fit, and then filled. The three ways to do so are
// pooled.
Figures fill_real(const std::string& name, const Options& options) {
  const Table whole = read(name + ".csv");
  const std::vector<double>& ids = cells(whole, "id");
  const std::vector<double>& times = cells(whole, "time");
  const std::vector<double>& values = cells(whole, "y");
  Figures figures;
  double all_ours = 0, all_straight = 0;
  for (const std::size_t first : {1, 2, 3}) {
    Table shown = whole;
    for (std::size_t row = 1, visit = 0; row + 1 < ids.size(); ++row) {
      visit = ids[row] == ids[row - 1] ? visit + 1 : 0;
      if (visit > 0 && visit % 3 == first % 3 && ids[row + 1] == ids[row]) {
        cells(shown, "y")[row] = NAN;
      }
    }
    const Table filled = fit(shown, options).fill(shown).table;
    double ours = 0, straight = 0;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if (!std::isnan(cells(shown, "y")[row])) continue;
      const double share = (times[row] - times[row - 1]) / (times[row + 1] - times[row - 1]);
      ours += std::pow(cells(filled, "y")[row] - values[row], 2);
      straight += std::pow(std::lerp(values[row - 1], values[row + 1], share) - values[row], 2);
    }
    figures["from inner visit " + std::to_string(first)] = ours / straight;
    all_ours += ours;
    all_straight += straight;
  }
  figures["MSE over a straight line's"] = all_ours / all_straight;
  return figures;
}

Figures run(const std::string& name, const Options& options) {
  if (!name.starts_with("fill-")) return futures(name, options);
  const std::string table = name.substr(5);
  return (table == "ou" || table == "noisy-bm" ? fill_simulated : fill_real)(table, options);
}

}  // namespace

int main(int count, char** words) { return run_cases({words + 1, words + count}, run); }
