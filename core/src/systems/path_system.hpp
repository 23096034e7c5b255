#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/random.hpp"
#include "driftline/systems.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::simulation {

// Some rows of one path: times that increase, and the coordinates at each, NaN if not observed.
struct History {
  std::span<const double> times;
  std::span<const double> values;
};

// A simulated system whose subjects are tracked.
class PathSystem {
 public:
  static constexpr int k_steps = 100;

  explicit PathSystem(SystemInfo info) : info_(std::move(info)) {}
  virtual ~PathSystem() = default;

  [[nodiscard]] const SystemInfo& info() const { return info_; }
  [[nodiscard]] std::size_t dimension() const { return info_.coordinates.size(); }

  [[nodiscard]] table::Schema schema() const;

  [[nodiscard]] Table simulate(const SimulateOptions& options) const;

  // The exact answer for one path of `data`, whose coordinates are the system's, at sorted times.
  // It is NaN before the path's first row, and wholly if that is after `until`.
  [[nodiscard]] std::vector<double> expect_path(const table::Dataset& data, std::size_t path,
                                                std::span<const double> times,
                                                std::optional<double> until) const;

  // Appends what would be measured after each of these whole numbers of steps, which increase.
  // An empty `start` asks for the system's own.
  virtual void sample(std::span<const double> start, std::span<const int> steps,
                      base::Random& random, std::vector<double>& values) const = 0;

  // Appends the expected measurement at each time, given the history up to and at that time. The
  // times increase, and none is before the history's first.
  virtual void expect(const History& history, std::span<const double> times,
                      std::vector<double>& values) const = 0;

  [[nodiscard]] virtual bool one_coordinate_at_a_time() const { return false; }

 private:
  // Appends one path's rows.
  void simulate_path(int path, std::span<const int> steps, double observe,
                     const SimulateOptions& options, std::vector<Column>& columns) const;

  SystemInfo info_;
};

[[nodiscard]] const std::vector<const PathSystem*>& markov_systems();
[[nodiscard]] const std::vector<const PathSystem*>& gaussian_systems();
[[nodiscard]] std::vector<const PathSystem*> path_systems();

// Throws `bad_option`, listing the systems.
[[nodiscard]] const PathSystem& path_system(std::string_view name);

}  // namespace driftline::simulation
