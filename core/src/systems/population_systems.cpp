#include "systems/population_systems.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "base/errors.hpp"
#include "driftline/error.hpp"
#include "table/dataset/results.hpp"

namespace driftline::simulation {
namespace {

using Point = PopulationSystem::Point;

constexpr double k_most_rows = 1e7;
constexpr double k_most_point_steps = 2e9;

Point linear(Point x) { return {12 - 4 * x[0], 12 - x[1]}; }

Point van_der_pol(Point x) { return {10 * (x[1] + x[0] - x[0] * x[0] * x[0] / 3), 3 * (1 - x[0])}; }

Point mixture(Point x) {
  constexpr Point k_first{12, 15}, k_second{-15, -15};
  constexpr double k_width = 0.95;  // This is the second well's; the first has 1.
  const Point a{x[0] - k_first[0], x[1] - k_first[1]};
  const Point b{(x[0] - k_second[0]) / k_width, (x[1] - k_second[1]) / k_width};
  // Each weight alone underflows, so only the logarithm of their ratio is taken.
  const double log_odds =
      (a[0] * a[0] + a[1] * a[1] - b[0] * b[0] - b[1] * b[1]) / 2 - std::log(k_width);
  const double first = 1 / (1 + std::exp(log_odds));
  return {-first * a[0] - (1 - first) * b[0], -first * a[1] - (1 - first) * b[1]};
}

Point two_wells(Point x) { return {4 * x[0] - x[0] * x[0] * x[0], -4 * x[1]}; }

double right_well_grows(Point x) { return x[0] > 0 ? 0.5 : 0; }

// Lets the members multiply for one solver step, and keeps their number by systematic resampling.
// Members are taken in order of their rate, so that chance hardly moves the shares.
transport::Sample multiplied(const transport::Sample& points, double (*growth)(Point),
                             base::Random& random) {
  std::vector<std::pair<double, std::size_t>> weights(points.size());
  double total = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    weights[i] = {1 + PopulationSystem::k_step * growth({points.point(i)[0], points.point(i)[1]}),
                  i};
    total += weights[i].first;
  }
  std::ranges::sort(weights);
  std::vector<std::size_t> drawn;
  double due = random.uniform();
  for (const auto& [weight, i] : weights) {
    due += weight / total * static_cast<double>(weights.size());
    drawn.resize(std::min(static_cast<std::size_t>(due), weights.size()), i);
  }
  drawn.resize(weights.size(), weights.back().second);
  random.shuffle(drawn);
  return points.select(drawn);
}

int whole_steps(double duration, std::size_t points) {
  const double steps = duration / PopulationSystem::k_step;
  if (!(steps > -1e-6) || std::abs(steps - std::round(steps)) > 1e-6) {
    base::refuse_option(
        "the system's times are multiples of 0.01 from 0 on, and one of these is not");
  }
  if (steps * static_cast<double>(points) > k_most_point_steps) {
    throw Error(ErrorCode::limit, "the simulation would take more than 2 billion steps of a point");
  }
  return static_cast<int>(std::round(steps));
}

}  // namespace

SystemInfo PopulationSystem::info() const {
  return {name, Kind::snapshots, description, {"x1", "x2"}, k_step, {sigma, sigma}};
}

transport::Sample PopulationSystem::move(transport::Sample points, double duration,
                                         base::Random random) const {
  if (points.dimension != 2) {
    base::refuse_table(std::string(name) + " has two coordinates, but the table has " +
                       std::to_string(points.dimension));
  }
  const double noise = sigma * std::sqrt(k_step);
  for (int left = whole_steps(duration, points.size()); left > 0; --left) {
    if (growth != nullptr) points = multiplied(points, growth, random);
    for (std::size_t at = 0; at < points.values.size(); at += 2) {
      const Point rate = drift({points.values[at], points.values[at + 1]});
      for (const int k : {0, 1}) {
        points.values[at + k] += k_step * rate[k] + noise * random.normal();
      }
    }
  }
  if (!std::ranges::all_of(points.values, [](double value) { return std::isfinite(value); })) {
    throw Error(ErrorCode::diverged,
                std::string(name) + " blows up from this start at its step of 0.01");
  }
  return points;
}

Table PopulationSystem::simulate(const SimulateOptions& options) const {
  const int count = options.count.value_or(1200);
  if (count < 1) base::refuse_option("`count` must be at least 1");
  if (options.observe) {
    base::refuse_option(std::string("`observe` is for paths, but ") + name + " gives snapshots");
  }
  if (!options.start.empty() && options.start.size() != 2) {
    base::refuse_option(std::string("`start` must have two numbers for ") + name);
  }
  const std::vector<double> sampled =
      table::increasing(options.times ? table::parse_times(*options.times, {}) : times);
  if (static_cast<double>(sampled.size()) * count > k_most_rows) {
    throw Error(ErrorCode::limit, "the simulation would have more than 10 million rows");
  }
  double work = 0;
  for (const double time : sampled) work += whole_steps(time, count) * k_step;
  whole_steps(work, count);

  Table table{{{"time"}, {"x1"}, {"x2"}}};
  for (const double time : sampled) {
    base::Random random(options.seed, whole_steps(time, count));
    transport::Sample points{2, std::vector<double>(2 * static_cast<std::size_t>(count))};
    for (std::size_t at = 0; at < points.values.size(); ++at) {
      points.values[at] = options.start.empty() ? random.normal() : options.start[at % 2];
    }
    points = move(std::move(points), time, random);
    table.columns[0].cells.insert(table.columns[0].cells.end(), count, time);
    for (std::size_t at = 0; at < points.values.size(); ++at) {
      table.columns[1 + at % 2].cells.push_back(points.values[at]);
    }
  }
  return table;
}

std::span<const PopulationSystem> population_systems() {
  static const std::vector<PopulationSystem> all{
      {"linear",
       "A cloud that relaxes to a point, at a different rate in each coordinate",
       linear,
       1,
       {0, 0.2, 2}},
      {"mixture", "A cloud that splits between two distant wells", mixture, 4, {0, 0.1, 0.3, 0.6}},
      {"vanderpol",
       "A cloud of noisy Van der Pol oscillators",
       van_der_pol,
       1,
       {0, 0.03, 0.07, 0.2, 0.4}},
      {"growing",
       "Two types that keep to their wells, of which one multiplies",
       two_wells,
       0.8,
       {1, 2, 3, 4},
       right_well_grows}};
  return all;
}

const PopulationSystem* find_population_system(std::string_view name) {
  for (const PopulationSystem& system : population_systems()) {
    if (name == system.name) return &system;
  }
  return nullptr;
}

}  // namespace driftline::simulation
