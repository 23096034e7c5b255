#include "paths/equation/search.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/quantile.hpp"

namespace driftline::paths::equation {
namespace {

// Each stage's rows take about this many solver steps, times the number of coordinates.
constexpr std::array k_budgets{1500.0, 12000.0, 200000.0};
constexpr std::size_t k_longest_run = 64;  // Shorter runs spread a budget over more of the table.

// The rough stage keeps the shortest gaps: this share of them, and at least this many.
constexpr double k_short_share = 0.25;
constexpr double k_fewest_gaps = 150;
constexpr double k_longest_gap = 50;  // No gap of more usual gaps than this is worth its cost.

// Under a nonlinear drift, a state is far from normal once its noise has this share of the data's
// variance, and gaps that long would bias the fit.
constexpr double k_normal_variance = 0.25;

// A round chooses the terms and then takes a few steps of scoring, as they may change again.
constexpr int k_iterations_a_round = 3;
constexpr int k_most_rounds = 16;
constexpr int k_closing_rounds = 3;  // These are kept for the noise, if the terms never settle.

// After a choice of terms has made the fit worse, the next is damped more, as in Marquardt's
// method.
constexpr std::array k_dampings{1e-9, 1e-5, 1e-2};

// Starts with no drift, and puts each coordinate's changes down to both kinds of noise.
Estimate first_estimate(const Problem& problem) {
  const table::Dataset& data = problem.data;
  Equation equation(Equation::axes_of(data), problem.degree, problem.stats.median_gap);
  for (int c = 0; c < equation.dimension(); ++c) {
    double squares = 0;
    double count = 0;
    for (std::size_t path = 0; path < data.groups(); ++path) {
      double last = NAN;
      for (std::size_t row = data.starts[path]; row < data.starts[path + 1]; ++row) {
        const double x = equation.axes[c].scaled(data.row(row)[c]);
        if (!std::isnan(x - last)) squares += std::min((x - last) * (x - last), 25.0), ++count;
        if (!std::isnan(x)) last = x;
      }
    }
    equation.values[equation.variance(c)] = squares / std::max(count, 1.0) / 2;
    equation.values[equation.error_variance(c)] = squares / std::max(count, 1.0) / 20;
  }
  return {std::move(equation), problem.stats.fine_gap / problem.stats.median_gap};
}

}  // namespace

Search::Search(const Problem& problem, Fold fold)
    : problem_(&problem),
      fold_(std::move(fold)),
      evidence_{&problem.data, &problem.executor},
      estimate_(first_estimate(problem)) {
  start(Stage::rough);
}

double Search::longest_gap() const {
  const table::Dataset& data = problem_->data;
  const Equation& equation = estimate_.equation();
  const DataStats& stats = problem_->stats;
  // Where most rows lack a coordinate, only long runs show the whole state.
  if (4 * stats.values < 3 * stats.rows * equation.dimension()) return k_longest_gap;
  std::vector<double> gaps;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t row = data.starts[path] + 1; row < fold_.training_ends[path]; ++row) {
      gaps.push_back((data.times[row] - data.times[row - 1]) / equation.time_unit);
    }
  }
  if (gaps.empty()) return k_longest_gap;
  const double share =
      std::clamp(k_fewest_gaps / static_cast<double>(gaps.size()), k_short_share, 1.0);
  const double short_gap = std::min(1.001 * base::quantile(gaps, share), k_longest_gap);
  if (stage_ == Stage::rough) return short_gap;
  if (!equation.nonlinear()) return k_longest_gap;
  return std::clamp(k_normal_variance / equation.largest_variance(), short_gap, k_longest_gap);
}

void Search::choose_runs() {
  const table::Dataset& data = problem_->data;
  const Equation& equation = estimate_.equation();
  const double longest = longest_gap();
  std::vector<Run> all;
  double steps = 0;
  for (std::size_t path = 0; path < data.groups(); ++path) {
    for (std::size_t row = data.starts[path] + 1; row < fold_.training_ends[path]; ++row) {
      const double gap = (data.times[row] - data.times[row - 1]) / equation.time_unit;
      if (gap > longest) continue;
      steps += std::ceil(0.999 * gap / equation.step);
      if (all.empty() || all.back().end != row || row - all.back().first == k_longest_run) {
        all.push_back({row - 1, row});
      }
      ++all.back().end;
    }
  }
  const double share = k_budgets[static_cast<int>(stage_)] / equation.dimension() / steps;
  thinned_ = share < 1;
  const std::size_t kept =
      thinned_ ? static_cast<std::size_t>(std::ceil(share * static_cast<double>(all.size())))
               : all.size();
  evidence_.runs.resize(kept);
  duration_ = 0;
  for (std::size_t i = 0; i < kept; ++i) {
    const Run run = evidence_.runs[i] = all[static_cast<std::uint64_t>(i) * all.size() / kept];
    duration_ += (data.times[run.end - 1] - data.times[run.first]) / equation.time_unit;
  }
}

void Search::start(Stage stage) {
  stage_ = stage;
  if (stage == Stage::wide) estimate_.enrich_noise(problem_->domains);
  choose_runs();
  estimate_.evaluate(evidence_);
  rounds_ = 0;
  iterations_left_ = k_iterations_a_round;
  failures_ = 0;
  terms_settled_ = false;
}

bool Search::step() {
  const Equation& equation = estimate_.equation();
  const double solver_steps =
      std::max(duration_ / equation.step, estimate_.count() / equation.dimension());
  const auto filters = std::ssize(equation.values) + 2 - std::ranges::count(equation.values, 0.0);
  cost_ += solver_steps * static_cast<double>(filters) * std::pow(equation.dimension() + 1, 2);
  if (iterations_left_ == 0) return start_round();
  converged_ = !estimate_.improve(evidence_);
  iterations_left_ = converged_ ? 0 : iterations_left_ - 1;
  return true;
}

bool Search::start_round() {
  bool moved = !converged_;
  if (earlier_ && !estimate_.beats(*earlier_)) {
    // A choice that fits better, but not by enough, was no fault of the quadratic model.
    failures_ = estimate_.deviance() < earlier_->deviance() ? k_dampings.size() : failures_ + 1;
    estimate_ = std::move(*earlier_);
    moved = true;
  } else if (earlier_) {
    failures_ = 0;
  }
  earlier_.reset();
  if (++rounds_ > k_most_rounds) return false;
  const bool closing = stage_ != Stage::rough && rounds_ > k_most_rounds - k_closing_rounds;
  if (closing) {
    terms_settled_ = true;
    moved = false;
  } else if (stage_ != Stage::full && estimate_.choose_step(evidence_)) {
    moved = true;
  }
  for (; !terms_settled_ && failures_ < k_dampings.size(); ++failures_) {
    Estimate earlier = estimate_;
    const Estimate::Selection selection = estimate_.select_terms(evidence_, k_dampings[failures_]);
    if (selection == Estimate::Selection::changed) earlier_ = std::move(earlier);
    terms_settled_ = !moved && selection == Estimate::Selection::same;
    if (selection != Estimate::Selection::failed) break;
  }
  if (!moved && !earlier_ && (stage_ == Stage::rough || !estimate_.simplify_noise(evidence_))) {
    return false;
  }
  iterations_left_ = k_iterations_a_round;
  return true;
}

}  // namespace driftline::paths::equation
