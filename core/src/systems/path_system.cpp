#include "systems/path_system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/executor.hpp"
#include "base/wording.hpp"
#include "driftline/error.hpp"
#include "table/dataset/results.hpp"
#include "table/numbers.hpp"

namespace driftline::simulation {
namespace {

constexpr double k_most_steps = 1e7;

// Paths are simulated in waves of tasks, so that the parts never hold much of the result.
constexpr int k_paths_a_task = 64;
constexpr int k_tasks_a_wave = 64;

std::vector<int> grid_steps(const PathSystem& system, const std::optional<Times>& times) {
  std::vector<int> steps(PathSystem::k_steps + 1);
  std::iota(steps.begin(), steps.end(), 0);
  if (!times) return steps;
  steps.clear();
  const SystemInfo& info = system.info();
  for (const double time : table::increasing(table::parse_times(*times, system.schema()))) {
    const double step = std::round(time / info.step);
    if (step < 0 || step > k_most_steps || std::abs(time / info.step - step) >= 1e-6) {
      base::refuse_option("time " + table::number_text(time) + " is not on the grid of " +
                          info.name + ", which starts at 0 and has up to 10 million steps of " +
                          table::number_text(info.step));
    }
    if (steps.empty() || step > steps.back()) steps.push_back(static_cast<int>(step));
  }
  if (steps.empty()) base::refuse_option("`times` is empty");
  return steps;
}

}  // namespace

table::Schema PathSystem::schema() const {
  return {.kind = Kind::paths, .id = "id", .time = "time", .coordinates = info_.coordinates};
}

Table PathSystem::simulate(const SimulateOptions& options) const {
  const int count = options.count.value_or(1000);
  const double observe = options.observe.value_or(0.1);
  if (count < 1) {
    base::refuse_option("`count` is " + std::to_string(count) + ", but must be at least 1");
  }
  if (!(observe >= 0 && observe <= 1)) {
    base::refuse_option("`observe` must be a chance, from 0 to 1");
  }
  if (!options.start.empty() && options.start.size() != dimension()) {
    base::refuse_option("`start` needs " + std::to_string(dimension()) + " numbers for " +
                        info_.name);
  }
  const std::vector<int> steps = grid_steps(*this, options.times);
  const double rows = count * (1 + observe * static_cast<double>(steps.size()));
  table::check_result_size(
      std::max(rows * static_cast<double>(dimension() + 2), 0.1 * count * steps.back()));

  Table table{{{"id"}, {"time"}}};
  for (const std::string& name : info_.coordinates) table.columns.push_back({name});
  base::Executor executor(options.threads);
  for (int first = 0; first < count; first += k_tasks_a_wave * k_paths_a_task) {
    const int tasks = std::min(k_tasks_a_wave, (count - first - 1) / k_paths_a_task + 1);
    std::vector parts(tasks, std::vector<Column>(table.columns.size()));
    executor.run(tasks, [&](int task, int) {
      const int from = first + task * k_paths_a_task;
      for (int path = from; path < std::min(count, from + k_paths_a_task); ++path) {
        simulate_path(path, steps, observe, options, parts[task]);
      }
    });
    for (const std::vector<Column>& part : parts) {
      for (std::size_t c = 0; c < part.size(); ++c) {
        std::vector<double>& cells = table.columns[c].cells;
        cells.insert(cells.end(), part[c].cells.begin(), part[c].cells.end());
      }
    }
  }
  return table;
}

void PathSystem::simulate_path(int path, std::span<const int> steps, double observe,
                               const SimulateOptions& options, std::vector<Column>& columns) const {
  const std::size_t d = dimension();
  base::Random motion(options.seed, path, 0);
  std::vector<double> values;
  sample(options.start, steps, motion, values);
  if (!std::isfinite(std::accumulate(values.begin(), values.end(), 0.0))) {
    base::refuse_option(info_.name +
                        " leaves the range of numbers; choose another `start` or earlier `times`");
  }
  const double per_unit = std::round(1 / info_.step);  // gives 0.07, not 0.07000000000000001
  base::Random watching(options.seed, path, 1);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const std::size_t shown = watching.below(d);
    if (watching.uniform() >= observe && i > 0) continue;
    columns[0].cells.push_back(path);
    columns[1].cells.push_back(steps[i] / per_unit);
    for (std::size_t c = 0; c < d; ++c) {
      const bool hidden = one_coordinate_at_a_time() && i > 0 && c != shown;
      columns[2 + c].cells.push_back(hidden ? table::k_empty_cell : values[i * d + c]);
    }
  }
}

std::vector<double> PathSystem::expect_path(const table::Dataset& data, std::size_t path,
                                            std::span<const double> times,
                                            std::optional<double> until) const {
  const std::size_t d = dimension();
  const std::size_t first = data.starts[path];
  const double slack = 1e-9 * info_.step;
  std::size_t end = data.starts[path + 1];
  while (until && end > first && data.times[end - 1] > *until + slack) --end;
  const auto begin = end > first
                         ? std::lower_bound(times.begin(), times.end(), data.times[first] - slack)
                         : times.end();
  std::vector<double> values((begin - times.begin()) * d, table::k_empty_cell);
  if (begin == times.end()) return values;
  if ((times.back() - data.times[first]) / info_.step > k_most_steps) {
    throw Error(ErrorCode::limit, "an exact answer may lie at most 10 million steps ahead");
  }
  expect({std::span(data.times).subspan(first, end - first),
          std::span(data.values).subspan(first * d, (end - first) * d)},
         {begin, times.end()}, values);
  return values;
}

std::vector<const PathSystem*> path_systems() {
  std::vector<const PathSystem*> all = markov_systems();
  all.insert(all.end(), gaussian_systems().begin(), gaussian_systems().end());
  return all;
}

const PathSystem& path_system(std::string_view name) {
  std::string names;
  for (const PathSystem* system : path_systems()) {
    if (system->info().name == name) return *system;
    names += (names.empty() ? "" : ", ") + system->info().name;
  }
  base::refuse_option("there is no system of paths called " + base::in_quotes(name) +
                      "; the systems of paths are " + names);
}

}  // namespace driftline::simulation
