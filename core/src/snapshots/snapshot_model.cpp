#include "snapshots/snapshot_model.hpp"

#include <algorithm>
#include <cmath>

#include "driftline/error.hpp"
#include "sde/formula.hpp"
#include "sde/row_loops.hpp"
#include "sde/solver.hpp"

namespace driftline::snapshots {
namespace {

constexpr double k_most_steps = 100'000;
constexpr double k_blown_up = 1e9;  // standard deviations of the training data

int block_count(const transport::Sample& points) {
  return static_cast<int>((points.size() + sde::Solver::k_block - 1) / sde::Solver::k_block);
}

// A smooth route is no law, and nothing says that its last trend lasts. So past the last snapshot
// its clock runs down, and in all it goes on for one more mean gap.
struct Clock {
  Clock(const SnapshotModel& model, double data_time)
      : time(model.normalisation.scale_time(data_time)) {
    const std::vector<double>& knots = model.sde.mean_path.times();
    if (knots.empty() || time <= knots.back()) return;
    const double gap = knots.back() / static_cast<double>(knots.size() - 1);
    pace = std::exp((knots.back() - time) / gap);
    time = knots.back() + gap * (1 - pace);
  }

  double time;
  double pace = 1;
};

// One block of points in the model's units, as offsets from the mean path.
struct Block {
  Block(const SnapshotModel& of, const transport::Sample& points, int index)
      : model(of),
        first(static_cast<std::size_t>(index) * sde::Solver::k_block),
        count(static_cast<int>(std::min<std::size_t>(sde::Solver::k_block, points.size() - first))),
        rows(model.normalisation.dimension(), count) {}

  void read(const transport::Sample& points, int row, double time) {
    model.normalisation.scale(points.point(first + row), rows[row]);
    if (model.sde.mean_path.empty()) return;
    for (int k = 0; k < model.normalisation.dimension(); ++k) {
      rows[row][k] -= static_cast<float>(model.sde.mean_path.at(time, k).position);
    }
  }

  void write(nn::Rows moved, double time, const training::Rounding& rounded,
             transport::Sample& points) const {
    for (int k = 0; k < model.normalisation.dimension(); ++k) {
      const std::size_t c = model.normalisation.moving[k];
      const double centre = model.sde.mean_path.at(time, k).position;
      for (int row = 0; row < count; ++row) {
        const double value = model.normalisation.scaling.undo(c, centre + moved[row][k]);
        if (!(std::abs(moved[row][k]) < k_blown_up) || !std::isfinite(value)) {
          throw Error(ErrorCode::diverged,
                      "the simulation blew up: the learned drift is unstable this far from the "
                      "training data; ask for earlier times, or fit with a smaller step");
        }
        points.values[(first + row) * points.dimension + c] = rounded(c, value);
      }
    }
  }

  const SnapshotModel& model;
  std::size_t first;
  int count;
  nn::Matrix rows;
};

}  // namespace

std::vector<transport::Sample> SnapshotModel::move(const transport::Sample& points, double from,
                                                   std::span<const double> times, Route route,
                                                   std::uint64_t seed,
                                                   base::Executor& executor) const {
  const double start = Clock(*this, from).time;
  if (!times.empty() && !((Clock(*this, times.back()).time - start) / sde.step <= k_most_steps)) {
    throw Error(ErrorCode::limit,
                "a time is more than 100,000 solver steps after the snapshot that it starts from");
  }
  std::vector<transport::Sample> moved(times.size(), points);
  const training::Rounding rounded(normalisation.scaling);
  executor.run(block_count(points), [&](int index, int) {
    Block block(*this, points, index);
    for (int row = 0; row < block.count; ++row) block.read(points, row, start);
    const nn::Rows state = block.rows.from(0);
    nn::Matrix copy = block.rows;
    sde::Solver solver(sde);
    base::Random random(seed, index);
    double now = start;
    int taken = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (times[i] == from) continue;
      const double time = Clock(*this, times[i]).time;
      if (route == Route::paths) {
        solver.advance(state, block.count, std::exchange(now, time), time, random);
        block.write(state, time, rounded, moved[i]);
        continue;
      }
      const sde::Stretch stretch(time - start, sde.step);
      for (; taken < stretch.whole; ++taken) {
        solver.step(state, block.count, start + taken * sde.step, sde.step, random);
      }
      // The last, shorter step is taken on copies of the points and of the generator.
      sde::copy_rows(state, block.count, normalisation.dimension(), copy.from(0));
      if (base::Random next = random; stretch.rest > 0) {
        solver.step(copy.from(0), block.count, start + taken * sde.step, stretch.rest, next);
      }
      block.write(copy.from(0), time, rounded, moved[i]);
    }
  });
  return moved;
}

transport::Sample SnapshotModel::drift(const transport::Sample& points,
                                       std::span<const double> times) const {
  transport::Sample drifts{points.dimension, std::vector<double>(points.values.size())};
  sde::DriftTape tape(sde);
  std::vector<float> moments(sde::Solver::k_block);
  for (int index = 0; index < block_count(points); ++index) {
    Block block(*this, points, index);
    for (int row = 0; row < block.count; ++row) {
      const double time = Clock(*this, times[block.first + row]).time;
      moments[row] = static_cast<float>(std::clamp(time, 0.0, sde.span));
      block.read(points, row, time);
    }
    const nn::Rows rates = tape.forward(block.rows.from(0), block.count, moments.data(), 1);
    for (int row = 0; row < block.count; ++row) {
      const auto [time, pace] = Clock(*this, times[block.first + row]);
      for (int k = 0; k < normalisation.dimension(); ++k) {
        const double rate = pace * (rates[row][k] + sde.mean_path.at(time, k).velocity) *
                            normalisation.scaling.scale[normalisation.moving[k]] /
                            normalisation.time_unit();
        if (!std::isfinite(rate)) {
          throw Error(ErrorCode::diverged,
                      "a point is too far from the training data to have a finite drift");
        }
        drifts.values[(block.first + row) * points.dimension + normalisation.moving[k]] = rate;
      }
    }
  }
  return drifts;
}

std::vector<double> SnapshotModel::sigma() const {
  std::vector<double> sigma(normalisation.scaling.scale.size());
  const nn::Floats scaled = sde.sigma();
  for (int k = 0; k < normalisation.dimension(); ++k) {
    sigma[normalisation.moving[k]] = scaled[k] * normalisation.sigma_unit(k);
  }
  return sigma;
}

std::string SnapshotModel::formula(const table::Schema& schema) const {
  if (!sde.network.empty()) return {};
  std::vector<sde::Variable> variables;
  for (const std::size_t c : normalisation.moving) {
    variables.push_back(
        {schema.coordinates[c], normalisation.scaling.centre[c], normalisation.scaling.scale[c]});
  }
  variables.push_back({"t", (normalisation.first_time + normalisation.last_time) / 2,
                       (normalisation.last_time - normalisation.first_time) / sde::k_span});
  std::vector<std::string> drifts(schema.coordinates.size(), "0");
  for (int k = 0;
       std::string& drift : sde::drift_formulas(sde, variables, normalisation.time_unit())) {
    drifts[normalisation.moving[k++]] = std::move(drift);
  }
  std::string text;
  for (std::size_t c = 0; c < drifts.size(); ++c) {
    text += (c > 0 ? "\nd" : "d") + schema.coordinates[c] + "/dt = " + drifts[c];
  }
  return text;
}

}  // namespace driftline::snapshots
