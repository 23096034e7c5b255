#include "snapshots/snapshot_model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/errors.hpp"
#include "base/wording.hpp"
#include "driftline/error.hpp"
#include "sde/solver.hpp"
#include "snapshots/data/conditions.hpp"
#include "training/domain.hpp"

namespace driftline::snapshots {
namespace {

constexpr double k_most_steps = 100'000;
constexpr double k_blown_up = 1e9;  // This is in standard deviations of the training data.

int block_count(const transport::Sample& points) {
  return static_cast<int>((points.size() + sde::Solver::k_block - 1) / sde::Solver::k_block);
}

// A clock gives the SDE's time at one of the data's. A drift that does not depend on time is
// extrapolated. Nothing says that a smooth route's last trend lasts, so past the last snapshot its
// clock slows exponentially, and in all it goes on for one more mean gap.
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

// Turns the SDE's coordinates into values that the table could hold.
class Readout {
 public:
  // The starting points may show that a domain is wider than it was in training.
  Readout(const Normalisation& normalisation, const transport::Sample& start)
      : normalisation_(normalisation), rounded_(normalisation.scaling) {
    for (const std::size_t c : normalisation.moving) {
      Domain& domain = domains_.emplace_back(normalisation.scales[c].domain);
      for (std::size_t i = 0; i < start.size(); ++i) {
        domain = training::widened(domain, start.point(i)[c]);
      }
      const Warp warp = normalisation.scales[c].warp;
      if (warp == Warp::logit ? domain != Domain::share
                              : warp != Warp::none && domain == Domain::real) {
        base::refuse_table("coordinate " + std::to_string(c + 1) +
                           " has a value outside the domain that it had in training; to allow "
                           "that, fit with `domain` set to real");
      }
    }
  }

  [[nodiscard]] double operator()(int k, double scaled) const {
    const std::size_t c = normalisation_.moving[k];
    const double value = normalisation_.unscale(k, scaled);
    if (!(std::abs(scaled) < k_blown_up) || !std::isfinite(value)) {
      throw Error(ErrorCode::diverged,
                  "the simulation blew up: the learned drift is unstable this far from the "
                  "training data; ask for earlier times, or fit with a smaller `step`");
    }
    const bool warped = normalisation_.scales[c].warp != Warp::none;
    return training::nearest_value(domains_[k],
                                   warped ? to_eight_digits(value) : rounded_(c, value));
  }

 private:
  // A warped value is precise relative to its own size, and not to its column's spread.
  static double to_eight_digits(double value) {
    const double factor = std::pow(10, 7 - std::floor(std::log10(std::abs(value))));
    return factor >= 1 && factor < 1e22 ? std::nearbyint(value * factor) / factor : value;
  }

  const Normalisation& normalisation_;
  training::Rounding rounded_;
  std::vector<Domain> domains_;
};

// A block holds some points in the model's units, as offsets from the mean path, with their
// weights.
struct Block {
  Block(const SnapshotModel& of, const transport::Sample& points, int index)
      : model(&of),
        first(static_cast<std::size_t>(index) * sde::Solver::k_block),
        count(static_cast<int>(std::min<std::size_t>(sde::Solver::k_block, points.size() - first))),
        rows(of.normalisation.dimension(), count),
        covariates(of.normalisation.covariates(), count),
        log_weights(count) {}

  void read(const transport::Sample& points, int row, double time, base::Random* random) {
    model->normalisation.scale(points.point(first + row), rows[row], covariates[row], random);
    if (model->sde.mean_path.empty()) return;
    for (int k = 0; k < model->normalisation.dimension(); ++k) {
      rows[row][k] -= static_cast<float>(model->sde.mean_path.at(time, k).position);
    }
  }

  // Takes one solver step. The weights follow by the trapezoid rule.
  void step(sde::Solver& solver, double time, double length, base::Random& random) {
    grow(time, length / 2);
    solver.set_covariates(covariates.from(0));
    solver.step(rows.from(0), count, time, length, random);
    grow(time + length, length / 2);
  }

  void grow(double time, double length) {
    if (!model->growth) return;
    const int dimension = model->normalisation.dimension();
    const int width = dimension + model->normalisation.covariates();
    std::vector<float> points(static_cast<std::size_t>(count) * width);
    for (int k = 0; k < width; ++k) {
      const auto centre =
          static_cast<float>(k < dimension ? model->sde.mean_path.at(time, k).position : 0);
      for (int row = 0; row < count; ++row) {
        points[row * width + k] =
            k < dimension ? centre + rows[row][k] : covariates[row][k - dimension];
      }
    }
    const std::vector<double> rates = model->growth->rates(points, time);
    for (int row = 0; row < count; ++row) log_weights[row] += length * rates[row];
  }

  void write(double time, const Readout& readout, SnapshotModel::Members& members) const {
    transport::Sample& points = members.points;
    for (int k = 0; k < model->normalisation.dimension(); ++k) {
      const std::size_t c = model->normalisation.moving[k];
      const double centre = model->sde.mean_path.at(time, k).position;
      for (int row = 0; row < count; ++row) {
        points.values[(first + row) * points.dimension + c] = readout(k, centre + rows[row][k]);
      }
    }
    std::ranges::copy(log_weights, &members.log_weights[first]);
  }

  const SnapshotModel* model;
  std::size_t first;
  int count;
  nn::Matrix rows, covariates;
  std::vector<double> log_weights;
};

// This is systematic resampling within each condition. It draws each member within one of the
// number of times that its weight calls for.
std::vector<std::size_t> resample(const SnapshotModel::Members& members, std::size_t coordinates,
                                  base::Random random) {
  const transport::Sample& points = members.points;
  std::vector<std::size_t> drawn;
  for (const std::vector<std::size_t>& condition :
       split_by_condition(points.values, points.dimension, coordinates)) {
    double largest = members.log_weights[condition.front()];
    for (const std::size_t i : condition) largest = std::max(largest, members.log_weights[i]);
    std::vector<double> below;
    below.reserve(condition.size());
    double total = 0;
    for (const std::size_t i : condition) {
      below.push_back(total += std::exp(members.log_weights[i] - largest));
    }
    const double offset = random.uniform();
    for (std::size_t i = 0; i < condition.size(); ++i) {
      const double mass =
          (static_cast<double>(i) + offset) / static_cast<double>(condition.size()) * total;
      drawn.push_back(
          condition[std::lower_bound(below.begin(), below.end() - 1, mass) - below.begin()]);
    }
  }
  std::ranges::sort(drawn);
  return drawn;
}

}  // namespace

std::vector<SnapshotModel::Members> SnapshotModel::follow(const transport::Sample& points,
                                                          double from,
                                                          std::span<const double> times,
                                                          Route route, std::uint64_t seed,
                                                          base::Executor& executor) const {
  const double start = Clock(*this, from).time;
  if (!times.empty() && !((Clock(*this, times.back()).time - start) / sde.step <= k_most_steps)) {
    throw Error(ErrorCode::limit,
                "a time is more than 100,000 solver steps after the snapshot that it starts from");
  }
  std::vector<Members> moved(times.size(), {points, std::vector<double>(points.size())});
  const Readout readout(normalisation, points);
  executor.run(block_count(points), [&](int index, int) {
    Block block(*this, points, index);
    base::Random random(seed, index);
    for (int row = 0; row < block.count; ++row) block.read(points, row, start, &random);
    sde::Solver solver(sde);
    double origin = start;  // Whole solver steps are counted from here.
    int taken = 0;
    for (std::size_t i = 0; i < times.size(); ++i) {
      if (times[i] == from) continue;
      const double time = Clock(*this, times[i]).time;
      const sde::Stretch stretch(time - origin, sde.step);
      for (; taken < stretch.whole; ++taken) {
        block.step(solver, origin + taken * sde.step, sde.step, random);
      }
      // The last, shorter step is taken on copies, which only a path goes on from.
      Block last = block;
      base::Random next = random;
      if (stretch.rest > 0) last.step(solver, origin + taken * sde.step, stretch.rest, next);
      last.write(time, readout, moved[i]);
      if (route == Route::marginals) continue;
      block = std::move(last);
      random = next;
      origin = time;
      taken = 0;
    }
  });
  return moved;
}

std::vector<SnapshotModel::Drawn> SnapshotModel::forecast(const transport::Sample& points,
                                                          double from,
                                                          std::span<const double> times,
                                                          std::uint64_t seed,
                                                          base::Executor& executor) const {
  std::vector<Drawn> samples;
  for (Members& members : follow(points, from, times, Route::marginals, seed, executor)) {
    std::vector<std::size_t> origins(points.size());
    std::iota(origins.begin(), origins.end(), 0);
    if (growth) {
      origins = resample(members, normalisation.coordinates(), base::Random(seed));
      members.points = members.points.select(origins);
    }
    samples.push_back({std::move(members.points), std::move(origins)});
  }
  return samples;
}

transport::Sample SnapshotModel::noise(const transport::Sample& points) const {
  const std::size_t width = normalisation.coordinates();
  transport::Sample noises{width, std::vector<double>(points.size() * width)};
  const nn::Floats sigma = sde.sigma();
  std::vector<float> scaled(points.dimension);
  for (std::size_t i = 0; i < points.size(); ++i) {
    normalisation.scale(points.point(i), scaled.data(), scaled.data() + normalisation.dimension());
    for (int k = 0; k < normalisation.dimension(); ++k) {
      const std::size_t c = normalisation.moving[k];
      noises.values[i * width + c] = sigma[k] * sde.diffusion.level(k, scaled[k]).factor *
                                     normalisation.sigma_unit(k) *
                                     normalisation.scales[c].slope(points.point(i)[c]);
    }
  }
  return noises;
}

std::vector<double> SnapshotModel::growth_rates(const transport::Sample& points,
                                                std::span<const double> times) const {
  std::vector<double> rates(points.size());
  const std::size_t width = normalisation.dimension() + normalisation.covariates();
  std::vector<float> scaled;
  for (std::size_t first = 0, stop = 0; growth && first < points.size(); first = stop) {
    while (stop < points.size() && times[stop] == times[first]) ++stop;
    scaled.resize((stop - first) * width);
    for (std::size_t i = first; i < stop; ++i) {
      float* point = &scaled[(i - first) * width];
      normalisation.scale(points.point(i), point, point + normalisation.dimension());
    }
    const Clock clock(*this, times[first]);
    for (std::size_t i = first; const double rate : growth->rates(scaled, clock.time)) {
      rates[i++] = clock.pace * rate / normalisation.time_unit();
    }
  }
  return rates;
}

transport::Sample SnapshotModel::drift(const transport::Sample& points,
                                       std::span<const double> times) const {
  const std::size_t width = normalisation.coordinates();
  transport::Sample drifts{width, std::vector<double>(points.size() * width)};
  const nn::Floats sigma = sde.sigma();
  sde::DriftTape tape(sde);
  std::vector<float> moments(sde::Solver::k_block);
  for (int index = 0; index < block_count(points); ++index) {
    Block block(*this, points, index);
    for (int row = 0; row < block.count; ++row) {
      const double time = Clock(*this, times[block.first + row]).time;
      moments[row] = static_cast<float>(std::clamp(time, 0.0, sde.span));
      block.read(points, row, time, nullptr);
    }
    tape.set_covariates(block.covariates.from(0));
    const nn::Rows rates = tape.forward(block.rows.from(0), block.count, moments.data(), 1);
    for (int row = 0; row < block.count; ++row) {
      const auto [time, pace] = Clock(*this, times[block.first + row]);
      for (int k = 0; k < normalisation.dimension(); ++k) {
        // Ito's formula takes the drift of the warped value back to the value itself.
        const std::size_t c = normalisation.moving[k];
        const double x = points.point(block.first + row)[c];
        const double warped = (rates[row][k] + sde.mean_path.at(time, k).velocity) *
                              normalisation.scaling.scale[c] / normalisation.time_unit();
        const double noise = sigma[k] * normalisation.sigma_unit(k);
        const ColumnScale& scale = normalisation.scales[c];
        const double rate =
            pace * (scale.slope(x) * warped + scale.curvature(x) * noise * noise / 2);
        if (!std::isfinite(rate)) {
          throw Error(ErrorCode::diverged,
                      "a point is too far from the training data to have a finite drift");
        }
        drifts.values[(block.first + row) * width + c] = rate;
      }
    }
  }
  return drifts;
}

}  // namespace driftline::snapshots
