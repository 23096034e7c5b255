#include "api/path_systems.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "api/path_table.hpp"
#include "driftline/error.hpp"
#include "table/numbers.hpp"

namespace driftline {
namespace {

constexpr double k_most_steps = 1e7;

Schema schema_of(const SystemInfo& info) {
  return {.kind = Kind::paths, .id = "id", .time = "time", .coordinates = info.coordinates};
}

void require(bool holds, const std::string& message) {
  if (!holds) throw Error(ErrorCode::bad_option, message);
}

std::vector<int> grid_steps(const SystemInfo& info, const std::optional<Times>& times) {
  std::vector<int> steps(PathSystem::k_steps + 1);
  std::iota(steps.begin(), steps.end(), 0);
  if (!times) return steps;
  steps.clear();
  for (const double time : parse_times(*times, schema_of(info))) {
    const double step = std::round(time / info.step);
    require(step >= 0 && step <= k_most_steps && std::abs(time / info.step - step) < 1e-6,
            "time " + std::to_string(time) + " is not on the grid of " + info.name +
                ", which starts at 0 and has up to 10 million steps of " +
                std::to_string(info.step));
    steps.push_back(static_cast<int>(step));
  }
  require(!steps.empty(), "option times is empty");
  std::sort(steps.begin(), steps.end());
  steps.erase(std::unique(steps.begin(), steps.end()), steps.end());
  return steps;
}

}  // namespace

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
  throw Error(ErrorCode::bad_option, "there is no system of paths called \"" + std::string(name) +
                                         "\"; those with an exact answer are " + names);
}

Table simulate_paths(const PathSystem& system, const SimulateOptions& options) {
  const SystemInfo& info = system.info();
  const std::size_t d = system.dimension();
  const int count = options.count.value_or(1000);
  const double observe = options.observe.value_or(0.1);
  require(count > 0, "option count is " + std::to_string(count) + ", but must be at least 1");
  require(observe >= 0 && observe <= 1, "option observe must be a chance, from 0 to 1");
  require(options.start.empty() || options.start.size() == d,
          "option start needs " + std::to_string(d) + " numbers for " + info.name);
  const std::vector<int> steps = grid_steps(info, options.times);
  const double rows = count * (1 + observe * static_cast<double>(steps.size()));
  check_result_size(std::max(rows * static_cast<double>(d + 2), 0.1 * count * steps.back()));

  Table table{{{"id"}, {"time"}}};
  for (const std::string& name : info.coordinates) table.columns.push_back({name});
  const double per_unit =
      std::round(1 / info.step);  // dividing gives 0.07, not 0.07000000000000001
  std::vector<double> values;
  for (int path = 0; path < count; ++path) {
    Random motion(options.seed, path, 0);
    Random watching(options.seed, path, 1);
    values.clear();
    system.sample(options.start, steps, motion, values);
    require(std::isfinite(std::accumulate(values.begin(), values.end(), 0.0)),
            info.name + " leaves the range of numbers; choose another start or earlier times");
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const std::size_t shown = watching.below(d);
      if (watching.uniform() >= observe && i > 0) continue;
      table.columns[0].cells.push_back(path);
      table.columns[1].cells.push_back(steps[i] / per_unit);
      for (std::size_t c = 0; c < d; ++c) {
        const bool hidden = system.one_coordinate_at_a_time() && i > 0 && c != shown;
        table.columns[2 + c].cells.push_back(hidden ? k_empty_cell : values[i * d + c]);
      }
    }
  }
  return table;
}

void expect_path(const PathSystem& system, const Dataset& data, std::size_t path,
                 std::span<const double> times, std::optional<double> until,
                 std::vector<double>& values) {
  const std::size_t d = system.dimension();
  const std::size_t first = data.starts[path];
  const double slack = 1e-9 * system.info().step;
  std::size_t end = data.starts[path + 1];
  while (until && end > first && data.times[end - 1] > *until + slack) --end;
  const auto begin = end > first
                         ? std::lower_bound(times.begin(), times.end(), data.times[first] - slack)
                         : times.end();
  values.assign((begin - times.begin()) * d, k_empty_cell);
  if (begin == times.end()) return;
  if ((times.back() - data.times[first]) / system.info().step > k_most_steps) {
    throw Error(ErrorCode::limit, "an exact answer may lie at most 10 million steps ahead");
  }
  system.expect({std::span(data.times).subspan(first, end - first),
                 std::span(data.values).subspan(first * d, (end - first) * d)},
                {begin, times.end()}, values);
}

Table path_truth(std::string_view name, const Table& data, const Times& times,
                 const std::optional<Time>& until) {
  const PathSystem& system = path_system(name);
  const Dataset paths = arrange(data, schema_of(system.info()), {});
  const std::vector<double> asked = parse_times(times, paths.schema);
  const std::optional<double> last =
      until ? std::optional(parse_time(*until, paths.schema)) : std::nullopt;
  const std::vector<std::size_t> order = time_order(asked);
  std::vector<double> sorted = asked;
  std::sort(sorted.begin(), sorted.end());

  const std::size_t d = system.dimension();
  Table table = path_table(paths.schema, paths.ids, asked, paths.schema.coordinates);
  const std::span<Column> columns = std::span(table.columns).last(d);
  std::vector<double> values;
  for (std::size_t path = 0; path < paths.groups(); ++path) {
    expect_path(system, paths, path, sorted, last, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      columns[i % d].cells[path * asked.size() + order[i / d]] = values[i];
    }
  }
  return table;
}

}  // namespace driftline
