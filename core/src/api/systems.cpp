#include "api/kinds.hpp"
#include "base/errors.hpp"
#include "base/wording.hpp"
#include "snapshots/snapshot_table.hpp"
#include "systems/path_system.hpp"
#include "systems/population_systems.hpp"
#include "table/dataset/results.hpp"

namespace driftline {
namespace {

Table path_truth(const simulation::PathSystem& system, const Table& data, const Times& times,
                 const std::optional<Time>& until) {
  const table::Dataset paths = table::arrange(data, system.schema(), {});
  const std::vector<double> asked = table::parse_times(times, paths.schema);
  const std::optional<double> last = table::parse_until(until, paths.schema);
  const table::SortedTimes sorted(asked);
  const std::size_t d = system.dimension();
  Table table = table::path_table(paths.schema, paths.ids, asked, paths.schema.coordinates);
  const std::span<Column> columns = std::span(table.columns).last(d);
  for (std::size_t path = 0; path < paths.groups(); ++path) {
    const std::vector<double> values = system.expect_path(paths, path, sorted.times, last);
    for (std::size_t i = 0; i < values.size(); ++i) {
      columns[i % d].cells[path * asked.size() + sorted.places[i / d]] = values[i];
    }
  }
  return table;
}

Table population_truth(const simulation::PopulationSystem& system, const Table& data,
                       const Times& times, const std::optional<Time>& until) {
  const table::Schema schema{
      .kind = Kind::snapshots, .time = "time", .coordinates = system.info().coordinates};
  const table::Dataset snapshots = table::arrange(data, schema, {});
  const auto mover = [&](const transport::Sample& points, double from, std::span<const double> to) {
    std::vector<snapshots::SnapshotModel::Drawn> moved;
    for (const double time : to) {
      const transport::Sample& latest = moved.empty() ? points : moved.back().points;
      moved.push_back({system.move(latest, time - from, base::Random(0, moved.size(), 0))});
      from = time;
    }
    return moved;
  };
  return snapshots::moved_snapshots(snapshots, table::parse_times(times, snapshots.schema),
                                    table::parse_until(until, snapshots.schema), mover);
}

}  // namespace

scoring::Truth find_truth(std::string_view system, const table::Schema& schema) {
  if (schema.kind == Kind::snapshots) {
    const simulation::PopulationSystem* population = simulation::find_population_system(system);
    if (population == nullptr) {
      base::refuse_option(base::in_quotes(system) + " is not a simulated system of snapshots");
    }
    return {.move = [population](const transport::Sample& points, double duration,
                                 base::Random random) {
      return population->move(points, duration, random);
    }};
  }
  const simulation::PathSystem& paths = simulation::path_system(system);
  if (paths.info().coordinates != schema.coordinates || schema.width() != paths.dimension()) {
    base::refuse_option("the model's columns are not those of the system " + paths.info().name);
  }
  std::vector<double> grid(simulation::PathSystem::k_steps + 1);
  for (std::size_t i = 0; i < grid.size(); ++i) {
    grid[i] = static_cast<double>(i) * paths.info().step;
  }
  return {grid, [&paths, grid](const table::Dataset& data, std::size_t path,
                               std::optional<double> until) {
            return paths.expect_path(data, path, grid, until);
          }};
}

std::vector<SystemInfo> systems() {
  std::vector<SystemInfo> all;
  for (const simulation::PathSystem* system : simulation::path_systems()) {
    all.push_back(system->info());
  }
  for (const simulation::PopulationSystem& system : simulation::population_systems()) {
    all.push_back(system.info());
  }
  return all;
}

Table simulate(std::string_view system, const SimulateOptions& options) {
  if (const auto* population = simulation::find_population_system(system)) {
    return population->simulate(options);
  }
  std::string names;
  for (const SystemInfo& info : systems()) {
    if (info.name == system) return simulation::path_system(system).simulate(options);
    names += (names.empty() ? "" : ", ") + info.name;
  }
  base::refuse_option("there is no system called \"" + std::string(system) +
                      "\"; the systems are " + names);
}

Table truth(std::string_view system, const Table& data, const Times& times,
            const std::optional<Time>& until) {
  const simulation::PopulationSystem* population = simulation::find_population_system(system);
  return population != nullptr ? population_truth(*population, data, times, until)
                               : path_truth(simulation::path_system(system), data, times, until);
}

}  // namespace driftline
