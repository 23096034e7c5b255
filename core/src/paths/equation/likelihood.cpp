#include "paths/equation/likelihood.hpp"

#include <algorithm>
#include <cmath>

#include "paths/equation/moments.hpp"

namespace driftline::paths::equation {
namespace {

constexpr double k_tail_square = 25;
constexpr std::size_t k_tasks = 8;  // It is fixed, so that no sum depends on the thread count.

// Filters runs under an equation and each of its nudged copies, side by side.
class Pass {
 public:
  Pass(std::span<const Equation> equations, std::span<const Probe> probes, bool screen)
      : equation_(equations.front()),
        probes_(probes),
        first_probe_(screen ? equation_.coefficients() : 0),
        moments_(equations.size()),
        shifts_(first_probe_ + probes.size()),
        stretches_(shifts_.size()),
        counts(equation_.dimension()) {
    solvers_.reserve(equations.size());
    for (const Equation& one : equations) solvers_.emplace_back(one, screen && solvers_.empty());
    const auto size = std::ssize(shifts_);
    sum.variances = counts;
    sum.score.setZero(size);
    sum.information.setZero(size, size);
  }

  void filter(const table::Dataset& data, Run run) {
    unsigned seen = 0;
    for (std::size_t row = run.first; row < run.end; ++row) {
      for (std::size_t i = 0; i < solvers_.size(); ++i) {
        if (seen == 0) {
          solvers_[i].restart(moments_[i]);
        } else {
          solvers_[i].advance(moments_[i],
                              (data.times[row] - data.times[row - 1]) / equation_.time_unit);
        }
      }
      for (int c = 0; c < equation_.dimension(); ++c) {
        const double x = equation_.axes[c].scaled(data.row(row)[c]);
        if (std::isnan(x)) continue;
        if ((seen >> c & 1) != 0) score(c, x);
        seen |= 1U << c;
        for (std::size_t i = 0; i < solvers_.size(); ++i) solvers_[i].measure(moments_[i], c, x);
      }
    }
  }

 private:
  void score(int c, double x) {
    const double mean = moments_[0].mean(c);
    const double variance = solvers_[0].measurement_variance(moments_[0], c);
    const double square = (x - mean) * (x - mean) / variance;
    const double weight = std::min(1.0, k_tail_square / square);
    sum.deviance +=
        std::log(variance) + (weight < 1 ? k_tail_square * (1 - std::log(weight)) : square);
    sum.variances[c] += std::log(variance);
    ++counts[c];
    std::ranges::copy(moments_[0].sensitivities(c), shifts_.begin());
    for (std::size_t i = 1; i < solvers_.size(); ++i) {
      const double nudge = probes_[i - 1].nudge;
      shifts_[first_probe_ + i - 1] = (moments_[i].mean(c) - mean) / nudge;
      stretches_[first_probe_ + i - 1] =
          (solvers_[i].measurement_variance(moments_[i], c) / variance - 1) / nudge;
    }
    for (Eigen::Index j = 0; j < sum.score.size(); ++j) {
      const double shift = weight * shifts_[j] / variance;
      const double stretch = stretches_[j] / 2;
      sum.score[j] += shift * (x - mean) + stretch * (weight * square - 1);
      double* const column = &sum.information(0, j);
      for (Eigen::Index i = 0; i <= j; ++i) {
        column[i] += shift * shifts_[i] + stretch * stretches_[i];
      }
    }
  }

  const Equation& equation_;
  std::span<const Probe> probes_;
  std::size_t first_probe_;
  std::vector<MomentSolver> solvers_;
  std::vector<Moments> moments_;
  std::vector<double> shifts_;     // These are the derivatives of a forecast's mean,
  std::vector<double> stretches_;  // and these of the logarithm of its variance.

 public:
  std::vector<double> counts;
  Likelihood
      sum;  // It has sums of logarithms for variances, and the upper half of the information.
};

}  // namespace

Likelihood likelihood(const Equation& equation, const table::Dataset& data,
                      std::span<const Run> runs, std::span<const Probe> probes, bool screen,
                      base::Executor& executor) {
  std::vector<Equation> equations(1 + probes.size(), equation);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    equations[1 + i].values[probes[i].place] += probes[i].nudge;
  }
  const std::size_t tasks = std::clamp<std::size_t>(runs.size(), 1, k_tasks);
  std::vector<Likelihood> parts(tasks);
  std::vector<std::vector<double>> counts(tasks);
  executor.run(static_cast<int>(tasks), [&](std::size_t task, int) {
    Pass pass(equations, probes, screen);
    for (std::size_t i = task; i < runs.size(); i += tasks) pass.filter(data, runs[i]);
    parts[task] = std::move(pass.sum);
    counts[task] = std::move(pass.counts);
  });

  Likelihood all = std::move(parts[0]);
  for (std::size_t task = 1; task < tasks; ++task) {
    all.deviance += parts[task].deviance;
    all.score += parts[task].score;
    all.information += parts[task].information;
    for (int c = 0; c < equation.dimension(); ++c) {
      all.variances[c] += parts[task].variances[c];
      counts[0][c] += counts[task][c];
    }
  }
  for (int c = 0; c < equation.dimension(); ++c) {
    all.variances[c] = std::exp(all.variances[c] / std::max(counts[0][c], 1.0));
    all.count += counts[0][c];
  }
  for (Eigen::Index j = 0; j < all.score.size(); ++j) {
    for (Eigen::Index i = 0; i < j; ++i) all.information(j, i) = all.information(i, j);
  }
  if (std::isnan(all.deviance)) all.deviance = HUGE_VAL;
  return all;
}

}  // namespace driftline::paths::equation
