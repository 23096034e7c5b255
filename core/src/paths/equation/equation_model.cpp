#include "paths/equation/equation_model.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/errors.hpp"
#include "paths/equation/outlook.hpp"
#include "paths/query_walk.hpp"
#include "sde/solver.hpp"

namespace driftline::paths::equation {
namespace {

constexpr std::size_t k_draws_a_block = 256;  // These stay in the cache through all their steps.
constexpr std::uint64_t k_most_simulated_steps = 2'000'000'000;

// Under a filter that is this many standard deviations wrong, the equation has not held for this
// path. The path has been moved or has jumped, and is followed from where it now is.
constexpr double k_lost_score = 10;

// New paths often pass the training data's extremes by this share of their range.
constexpr double k_familiar = 0.1;

class EquationFilter final : public PathFilter {
 public:
  EquationFilter(const Equation& equation, const std::vector<ChangeLimit>& limits)
      : equation_(equation), limits_(limits), solver_(equation), outlook_(equation) {
    restart(0);
  }

  void restart(std::size_t path) {
    path_ = path;
    time_.reset();
    screens_.assign(limits_.size(), {});
    solver_.restart(moments_);
    outlook_.start(moments_);
  }

  void observe(double time, std::span<const double> row, Caveats& caveats) override {
    for (int c = 0; c < equation_.dimension(); ++c) {
      if (std::isnan(row[c])) continue;
      if (!screens_[c].accepts(limits_[c], time, row[c])) {
        caveats.wild.insert({path_, time, static_cast<std::size_t>(c), row[c]});
        continue;
      }
      solver_.advance(moments_, lead(time));
      time_ = time;
      const double x = equation_.axes[c].scaled(row[c]);
      const double miss = x - moments_.mean(c);
      if (miss * miss > k_lost_score * k_lost_score * solver_.measurement_variance(moments_, c)) {
        moments_.y[(2 + c) * moments_.d + c] += miss * miss;
      }
      solver_.measure(moments_, c, x);
    }
    outlook_.start(moments_);
  }

  void forecast(std::span<const double> times, Predictions& out) override {
    outlook_.start(moments_);
    for (std::size_t i = 0; i < times.size(); ++i) answer(times[i], out, i);
  }

  void remember(base::Memento& memento) override {
    memento.values(time_);
    memento.arrays(moments_.y, screens_);
  }

  // Times must not decrease between observations.
  void answer(double time, Predictions& out, std::size_t row) {
    outlook_.write(lead(time), out, row);
    double novelty = 0;
    for (int c = 0; c < equation_.dimension(); ++c) {
      const Axis& axis = equation_.axes[c];
      for (const double x : {moments_.mean(c), axis.scaled(out.at(row, c)[0])}) {
        novelty = std::max(novelty, std::max(axis.lowest - x, x - axis.highest) /
                                            std::max(axis.highest - axis.lowest, 1.0) -
                                        k_familiar);
      }
    }
    out.novelty[row] = static_cast<float>(std::min(novelty, 1e6));
  }

  [[nodiscard]] const Moments& moments() const { return moments_; }
  [[nodiscard]] double lead(double time) const {
    return time_ ? std::max(time - *time_, 0.0) / equation_.time_unit : 0;
  }

 private:
  const Equation& equation_;
  const std::vector<ChangeLimit>& limits_;
  MomentSolver solver_;
  Outlook outlook_;
  Moments moments_;
  std::optional<double> time_;  // This is that of the last measurement.
  std::vector<WildScreen> screens_;
  std::size_t path_ = 0;
};

}  // namespace

std::shared_ptr<const EquationModel> EquationModel::load(const storage::ModelFile& file,
                                                         const table::Schema& schema) {
  const std::size_t d = schema.coordinates.size();
  if (schema.width() != d) storage::refuse_model("its equation does not fit its table");
  return std::make_shared<EquationModel>(Equation::load(file, d), load_change_limits(file, d));
}

void EquationModel::save(storage::ModelFile& file) const {
  equation_.save(file);
  save_change_limits(limits_, file);
}

void EquationModel::predict(const table::Dataset& data, std::span<const PathQuery> queries,
                            base::Executor& executor, Predictions& out) const {
  share_queries(
      queries, 4, executor, out.caveats, [&](std::span<const PathQuery> some, Caveats& caveats) {
        EquationFilter filter(equation_, limits_);
        for (const PathQuery& query : some) {
          filter.restart(query.path);
          walk_query(
              data, query, equation_.time_unit, [](std::size_t) {},
              [&](std::size_t row) { filter.observe(data.times[row], data.row(row), caveats); },
              [&](std::size_t i) { filter.answer(query.times[i], out, query.first_row + i); });
        }
      });
}

std::unique_ptr<PathFilter> EquationModel::filter() const {
  return std::make_unique<EquationFilter>(equation_, limits_);
}

void EquationModel::simulate(const table::Dataset& data, const PathQuery& query, std::size_t draws,
                             base::Random random, const UseDraws& use) const {
  if (query.times.empty()) return;
  EquationFilter filter(equation_, limits_);
  Caveats untold;
  for (std::size_t row = data.starts[query.path]; row < query.inputs_end; ++row) {
    filter.observe(data.times[row], data.row(row), untold);
  }
  const double last = filter.lead(query.times.back());
  require_reachable(equation_, last);
  base::require_within(static_cast<std::uint64_t>(last / equation_.step) * draws,
                       k_most_simulated_steps, "solver steps in all the `draws` of a path");

  ParticleSolver solver(equation_, false);
  for (std::size_t first = 0; first < draws; first += k_draws_a_block) {
    const std::size_t count = std::min(k_draws_a_block, draws - first);
    std::vector<double> states = solver.draw(filter.moments(), count, random);
    double now = 0;
    for (std::size_t i = 0; i < query.times.size(); ++i) {
      const double lead = filter.lead(query.times[i]);
      const sde::Stretch stretch(lead - std::exchange(now, lead), equation_.step);
      for (int k = 0; k < stretch.steps(); ++k) {
        solver.step(states, k < stretch.whole ? equation_.step : stretch.rest, random);
      }
      std::vector<double> measured = solver.measured(states, random);
      for (std::size_t c = 0; c < equation_.axes.size(); ++c) {
        const std::span<double> own = std::span(measured).subspan(c * count, count);
        for (double& value : own) value = equation_.axes[c].unscaled(value);
        use(i, c, first, own);
      }
    }
  }
}

void EquationModel::drift(std::span<double> points) const {
  const std::size_t d = equation_.axes.size();
  MomentSolver solver(equation_);
  const std::vector<double> certain(d * d);
  std::vector<double> x(d);
  for (std::size_t first = 0; first < points.size(); first += d) {
    for (std::size_t c = 0; c < d; ++c) x[c] = equation_.axes[c].scaled(points[first + c]);
    solver.linearise(x.data(), certain.data(), &points[first]);
    for (std::size_t c = 0; c < d; ++c) {
      points[first + c] *= equation_.axes[c].scale / equation_.time_unit;
    }
  }
}

void EquationModel::noise(std::span<double> points) const {
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto c = static_cast<int>(i % equation_.axes.size());
    const Axis& axis = equation_.axes[c];
    points[i] =
        equation_.noise(c, axis.scaled(points[i])) * axis.scale / std::sqrt(equation_.time_unit);
  }
}

}  // namespace driftline::paths::equation
