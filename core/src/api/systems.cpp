#include "api/path_systems.hpp"
#include "api/snapshot_forecaster.hpp"
#include "driftline/error.hpp"

namespace driftline {

std::vector<SystemInfo> systems() {
  std::vector<SystemInfo> all;
  for (const PathSystem* system : path_systems()) all.push_back(system->info());
  for (const PopulationSystem& system : population_systems()) all.push_back(system.info());
  return all;
}

Table simulate(std::string_view system, const SimulateOptions& options) {
  if (const auto* population = find_population_system(system)) return population->simulate(options);
  std::string names;
  for (const SystemInfo& info : systems()) {
    if (info.name == system) return simulate_paths(path_system(system), options);
    names += (names.empty() ? "" : ", ") + info.name;
  }
  throw Error(ErrorCode::bad_option, "there is no system called \"" + std::string(system) +
                                         "\"; the systems are " + names);
}

Table truth(std::string_view system, const Table& data, const Times& times,
            const std::optional<Time>& until) {
  const PopulationSystem* population = find_population_system(system);
  return population != nullptr ? population_truth(*population, data, times, until)
                               : path_truth(system, data, times, until);
}

}  // namespace driftline
