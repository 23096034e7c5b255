#include "paths/jump_ode/training/band_calibration.hpp"

#include "base/quantile.hpp"
#include "paths/jump_ode/rollout/rollout.hpp"

namespace driftline::paths::jump_ode {
namespace {

// The number of tasks is fixed, so that sums do not depend on the thread count.
constexpr int k_tasks = 16;

// Writes a task's share of the held-out windows, a batch at a time, and calls `use` after each.
template <class Use>
void each_held_out_batch(const WindowSampler& windows, int task, Schedule& schedule, Use use) {
  for (int batch = task; batch < windows.held_out_batches(); batch += k_tasks) {
    windows.write_held_out(schedule, batch);
    use();
  }
}

// Each error is divided by the band's distance on its side, and listed by coordinate and side.
using Ratios = std::vector<std::vector<float>>;

Ratios band_ratios(const JumpOde& model, const WindowSampler& windows, int task) {
  const int d = model.shape.coordinates;
  Ratios sides(2 * d);
  Schedule schedule(model, windows.rows());
  Rollout rollout(model);
  std::vector<PathState> paths;
  each_held_out_batch(windows, task, schedule, [&] {
    rollout.forward(schedule.assign(paths));
    for (int i = -1; const Visit& visit : rollout.visits()) {
      const float* forecast = rollout.before[++i];
      for (int c = 0; visit.point->reported && c < d; ++c) {
        const float error = visit.point->row[c] - forecast[c];
        if (std::isnan(error) || model.population.least[c] == model.population.most[c]) continue;
        sides[2 * c].push_back(-error / rollout.band(visit)[2 * c]);
        sides[2 * c + 1].push_back(error / rollout.band(visit)[2 * c + 1]);
      }
    }
  });
  return sides;
}

int task_count(const WindowSampler& windows) {
  return std::min(k_tasks, windows.held_out_batches());
}

double band_factor(std::vector<float>& ratios, double share) {
  return std::clamp(base::quantile(ratios, share), 0.05F, 100.F);
}

}  // namespace

void calibrate_bands(JumpOde& model, const WindowSampler& windows, base::Executor& executor) {
  const int d = model.shape.coordinates;
  std::vector<Ratios> parts(task_count(windows));
  executor.run(task_count(windows),
               [&](int task, int) { parts[task] = band_ratios(model, windows, task); });
  Ratios sides(2 * d);
  std::vector<float> pooled;
  for (const Ratios& part : parts) {
    for (int side = 0; side < 2 * d; ++side) {
      sides[side].insert(sides[side].end(), part[side].begin(), part[side].end());
    }
  }
  for (int side = 0; side < 2 * d; side += 2) {
    std::ranges::transform(sides[side], sides[side + 1], std::back_inserter(pooled),
                           std::ranges::max);
  }
  if (pooled.empty()) return;

  // A tail's quantile needs many values: with few, lean on the factor of all coordinates together.
  constexpr double k_enough = 1000;
  const double shared = band_factor(pooled, 0.9);
  // A few paths understate how much paths differ, the more so as they also chose the weights.
  const double inflation = 1 + 1.5 / windows.held_out_worth();
  for (int side = 0; side < 2 * d; ++side) {
    const auto count = static_cast<double>(sides[side].size());
    const double own = count > 0 ? band_factor(sides[side], 0.95) : shared;
    model.band_factors[side] = inflation * (shared + (own - shared) * count / (count + k_enough));
  }
}

}  // namespace driftline::paths::jump_ode
