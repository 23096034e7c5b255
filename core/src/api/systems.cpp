#include "api/path_systems.hpp"
#include "driftline/error.hpp"

namespace driftline {

std::vector<SystemInfo> systems() {
  std::vector<SystemInfo> all;
  for (const PathSystem* system : path_systems()) all.push_back(system->info());
  return all;
}

Table simulate(std::string_view system, const SimulateOptions& options) {
  std::string names;
  for (const SystemInfo& info : systems()) {
    if (info.name == system) return simulate_paths(path_system(system), options);
    names += (names.empty() ? "" : ", ") + info.name;
  }
  throw Error(ErrorCode::bad_option, "there is no system called \"" + std::string(system) +
                                         "\"; the systems are " + names);
}

}  // namespace driftline
