#include "paths/equation/estimate.hpp"

#include <algorithm>
#include <cmath>

#include "paths/equation/moments.hpp"

namespace driftline::paths::equation {
namespace {

// Scoring ends when a step would lower the deviance by less than this: a third of a standard error.
constexpr double k_converged = 0.1;
// It also ends after a step that gains less than this for each value. Near a maximum the next gain
// is far smaller, and a model that does not hold would creep on for no practical gain.
constexpr double k_slight_gain = 0.002;
constexpr int k_most_backtracks = 5;

// In one step a variance keeps at least this share, and a power or a correlation moves this far.
constexpr double k_least_share = 1e-3;
constexpr double k_longest_move = 0.5;
constexpr double k_highest_power = 1.5;
constexpr double k_highest_correlation = 0.995;

// A term must explain this share of its drift's square. In exact data, anything smaller that is
// significant comes from rounding or from a solver's error.
constexpr double k_least_effect = 1e-7;

// A noise that explains less than this share of the changes is mostly the drift's or solver's
// error.
constexpr double k_faint_noise = 1e-3;

// A part of the noise stays if it lies this many standard errors from the simpler value.
constexpr double k_significant = 3;
constexpr double k_same_power = 0.05;  // A closer power changes the noise by a few percent at most.

// The step times the drift's usual and its greatest rate stays within these.
constexpr double k_usual_reach = 1;
constexpr double k_greatest_reach = 1.2;
constexpr double k_step_range = 64;        // The step stays within this factor of the usual gap.
constexpr double k_halving_gain = 0.02;    // Half the step must lower the errors by about 1%.
constexpr double k_exact_variance = 1e-6;  // Larger innovations hide the error of a stable step.
constexpr std::size_t k_rate_points = 256;

Likelihood evaluated(const Equation& equation, const Evidence& evidence,
                     std::span<const Probe> probes = {}, bool screen = false) {
  return likelihood(equation, *evidence.data, evidence.runs, probes, screen, *evidence.executor);
}

// Estimates the largest size of an eigenvalue, from the trace of a power, which ignores the units.
double spectral_radius(std::span<const double> matrix, int d) {
  std::vector<double> square(matrix.size());
  for (int i = 0; i < d * d; ++i) {
    for (int k = 0; k < d; ++k) square[i] += matrix[i / d * d + k] * matrix[k * d + i % d];
  }
  double second = 0;
  double fourth = 0;
  for (int i = 0; i < d; ++i) second += square[i * d + i];
  for (int i = 0; i < d * d; ++i) fourth += square[i] * square[i % d * d + i / d];
  return std::sqrt(std::max(std::abs(second) / d, std::sqrt(std::abs(fourth))));
}

// The range in which one step of scoring may leave a parameter.
std::pair<double, double> bounds(const Equation& equation, int place) {
  const double value = equation.values[place];
  if (place < equation.coefficients()) return {-HUGE_VAL, HUGE_VAL};
  if (place < equation.power(0)) return {k_least_share * value, HUGE_VAL};
  const bool power = place < equation.power(equation.dimension());
  return {std::max(value - k_longest_move, power ? 0 : -k_highest_correlation),
          std::min(value + k_longest_move, power ? k_highest_power : k_highest_correlation)};
}

// As in the extended BIC, a term pays more the more terms there are to choose it from. Each degree
// adds 1 more, so that the simpler of two like terms wins.
double degree_penalty(const Equation& equation, int degree) {
  const auto rivals = std::ranges::upper_bound(equation.terms, degree, {}, &Term::degree);
  return degree + 2 * std::log(rivals - equation.terms.begin());
}

// One search keeps to affine terms. The others start from the present terms and from all terms up
// to each degree, and pay `nonlinear_penalty` once, so that x^2 does not stand in for x by chance.
SubsetRegression best_subset(const Equation& equation, const SubsetRegression& empty,
                             const std::vector<double>& penalties, double nonlinear_penalty) {
  SubsetRegression best = empty;
  std::vector<double> affine = penalties;
  for (int i = 0; i < equation.coefficients(); ++i) {
    if (equation.degree_of(i) > 1) {
      affine[i] = HUGE_VAL;
    } else {
      best.toggle(i);
    }
  }
  double least = best.search(affine);
  for (int degree = 0; degree <= equation.terms.back().degree(); ++degree) {
    SubsetRegression subset = empty;
    for (int i = 0; i < equation.coefficients(); ++i) {
      if (degree == 0 ? equation.values[i] != 0 : equation.degree_of(i) <= degree) subset.toggle(i);
    }
    if (const double total = subset.search(penalties) + nonlinear_penalty; total < least) {
      least = total - k_converged;
      best = std::move(subset);
    }
  }
  return best;
}

double gain_over_affine(const Equation& equation, SubsetRegression subset,
                        const SubsetRegression& best) {
  for (int i = 0; i < equation.coefficients(); ++i) {
    if (equation.degree_of(i) <= 1) subset.toggle(i);
  }
  const double affine = subset.minimum();
  for (int i = 0; i < equation.coefficients(); ++i) {
    if (equation.degree_of(i) > 1 && best.has(i)) subset.toggle(i);
  }
  return affine - subset.minimum();
}

}  // namespace

Estimate::Estimate(Equation start, double grid) : equation_(std::move(start)), grid_(grid) {
  for (int c = 0; c < equation_.dimension(); ++c) {
    free_.insert(free_.end(), {equation_.variance(c), equation_.error_variance(c)});
    first_variances_.push_back(equation_.values[equation_.variance(c)]);
  }
}

bool Estimate::is_noisy(const Equation& equation, int c) const {
  return equation.values[equation.variance(c)] > k_faint_noise * first_variances_[c];
}

void Estimate::enrich_noise(const std::vector<Domain>& domains) {
  for (int c = 0; c < equation_.dimension(); ++c) {
    if (!is_noisy(equation_, c)) continue;
    const bool positive = domains[c] == Domain::positive || domains[c] == Domain::count;
    if (positive && equation_.axes[c].mean > equation_.axes[c].zero()) {
      free_.push_back(equation_.power(c));
    }
    for (int other = 0; other < c; ++other) {
      if (is_noisy(equation_, other)) free_.push_back(equation_.correlation(c, other));
    }
  }
}

void Estimate::evaluate(const Evidence& evidence) {
  equation_.step = step_for(equation_, evidence);
  fit_ = evaluated(equation_, evidence);
}

std::vector<Probe> Estimate::probes(bool with_drift) const {
  constexpr double k_nudge = 1e-6;
  std::vector<Probe> all;
  for (int i = 0; i < equation_.coefficients() && with_drift; ++i) {
    if (const double value = equation_.values[i]; value != 0) {
      all.push_back({i, k_nudge * std::max(std::abs(value), equation_.errors[i]) / 10});
    }
  }
  for (const int place : free_) {
    const int c = (place - equation_.coefficients()) % equation_.dimension();
    // A variance may be near zero, so its nudge is sized by the innovations that it adds to.
    all.push_back(
        {place, place < equation_.power(0) ? 100 * k_nudge * fit_.variances[c] : k_nudge});
  }
  return all;
}

bool Estimate::improve(const Evidence& evidence) {
  const std::vector<Probe> probed = probes(true);
  const auto size = static_cast<int>(probed.size());
  Likelihood at = evaluated(equation_, evidence, probed);
  // The power and the correlations of a noise that is nearly zero have no information of their own.
  for (int i = 0; i < size; ++i) at.information(i, i) += probed[i].place >= equation_.power(0);

  // A parameter that would leave its bounds is held at them, and the others are solved for again.
  std::vector<bool> held(size);
  Eigen::VectorXd move(size);
  Eigen::VectorXd rest = at.score;
  for (bool first = true, again = true; again; first = false) {
    SubsetRegression regression(at.information, rest);
    for (int i = 0; i < size; ++i) {
      if (!held[i]) regression.toggle(i);
    }
    again = false;
    if (first) std::ranges::fill(equation_.errors, 0);
    for (int i = 0; i < size; ++i) {
      const int place = probed[i].place;
      if (first) equation_.errors[place] = regression.standard_error(i);
      if (held[i]) continue;
      const auto [least, most] = bounds(equation_, place);
      move[i] = std::clamp(regression.value(i), least - equation_.values[place],
                           most - equation_.values[place]);
      if (move[i] == regression.value(i)) continue;
      held[i] = true;
      rest -= move[i] * at.information.col(i);
      again = true;
    }
  }
  if (std::abs(move.dot(at.score)) < k_converged) return false;

  for (int tries = 0; tries <= k_most_backtracks; ++tries, move /= 3) {
    Equation trial = equation_;
    for (int i = 0; i < size; ++i) trial.values[probed[i].place] += move[i];
    Likelihood there = evaluated(trial, evidence);
    const double gain = fit_.deviance - there.deviance;
    if (!(gain > 0)) continue;
    equation_ = std::move(trial);
    fit_ = std::move(there);
    return gain > k_converged + k_slight_gain * count();
  }
  return false;
}

double Estimate::penalty(const Equation& equation) const {
  double sum = equation.nonlinear() ? term_penalty() : 0;
  for (int i = 0; i < equation.coefficients(); ++i) {
    sum += equation.values[i] != 0 ? penalties_[i] : 0;
  }
  return sum;
}

bool Estimate::beats(const Estimate& earlier) const {
  return deviance() + penalty(equation_) < earlier.deviance() + penalty(earlier.equation_);
}

Estimate::Selection Estimate::select_terms(const Evidence& evidence, double damping) {
  const int count = equation_.coefficients();
  const int terms = equation_.term_count();
  const std::vector<double>& values = equation_.values;
  // The noise can follow the terms, but for a variance that is pressed against zero. It has just
  // been fitted, so its score is left out.
  std::vector<Probe> noise = probes(false);
  std::erase_if(noise, [&](const Probe& probe) {
    return probe.place < equation_.power(0) && values[probe.place] <= equation_.errors[probe.place];
  });
  Likelihood at = evaluated(equation_, evidence, noise, true);
  at.score.tail(at.score.size() - count).setZero();
  at.information.diagonal() *= 1 + damping;
  std::vector<double> signals(equation_.dimension());
  for (int j = 0; j < count; ++j) {
    at.score += values[j] * at.information.col(j);
    for (int i = j / terms * terms; i < (j / terms + 1) * terms; ++i) {
      signals[j / terms] += values[i] * at.information(i, j) * values[j];
    }
  }
  penalties_.resize(count);
  for (int i = 0; i < count; ++i) {
    penalties_[i] = term_penalty() + k_least_effect * signals[i / terms] +
                    degree_penalty(equation_, equation_.degree_of(i));
  }

  SubsetRegression empty(at.information, at.score);
  for (int i = count; i < at.score.size(); ++i) empty.toggle(i);
  const SubsetRegression best = best_subset(equation_, empty, penalties_, term_penalty());
  nonlinear_gain_ = gain_over_affine(equation_, std::move(empty), best);
  return move_towards(best, evidence);
}

Estimate::Selection Estimate::move_towards(const SubsetRegression& best, const Evidence& evidence) {
  const int count = equation_.coefficients();
  bool adds = false;
  bool drops = false;
  for (int i = 0; i < count; ++i) {
    (best.has(i) ? adds : drops) |= best.has(i) != (equation_.values[i] != 0);
  }
  if (!adds && !drops) return Selection::same;

  // Far from the maximum, a part of the way may be better than all of it. New terms may need some
  // fitting before they pay, but not if they start by doubling the errors.
  const Equation from = equation_;
  const double most = adds ? deviance() + penalty(from) + 3 * fit_.count : HUGE_VAL;
  double least = most;
  for (const double share : {1.0, 0.5, 0.2}) {
    Equation trial = from;
    for (int i = 0; i < count; ++i) {
      trial.values[i] = std::lerp(from.values[i], best.value(i), share);
    }
    trial.step = step_for(trial, evidence);
    Likelihood there = evaluated(trial, evidence);
    const double total = there.deviance + penalty(trial);
    if (total < least) {
      least = total;
      equation_ = std::move(trial);
      fit_ = std::move(there);
    }
    if (!adds || least < std::min(total, most)) break;
  }
  return least < most ? Selection::changed : Selection::failed;
}

double Estimate::step_for(const Equation& equation, const Evidence& evidence) const {
  const int d = equation.dimension();
  MomentSolver solver(equation);
  const std::vector<double> certain(static_cast<std::size_t>(d) * d);
  std::vector<double> point(d);
  std::vector<double> drift(d);
  double squares = 0;
  double greatest = 0;
  for (std::size_t i = 0; i < k_rate_points && !evidence.runs.empty(); ++i) {
    const Run run = evidence.runs[i * evidence.runs.size() / k_rate_points];
    const std::span<const double> row =
        evidence.data->row(run.first + i * 37 % (run.end - run.first));
    for (int c = 0; c < d; ++c) {
      point[c] = std::isnan(row[c]) ? equation.axes[c].mean : equation.axes[c].scaled(row[c]);
    }
    const double rate =
        spectral_radius(solver.linearise(point.data(), certain.data(), drift.data()), d);
    squares += rate * rate / k_rate_points;
    greatest = std::max(greatest, rate);
  }
  // Variances change twice as fast as means, which matters where noise keeps adding to them.
  bool noisy = false;
  for (int c = 0; c < d; ++c) noisy |= is_noisy(equation, c);
  double rate =
      std::max(std::sqrt(squares) * (noisy ? 2 : 1) / k_usual_reach, greatest / k_greatest_reach);
  // Noise that grows with the level should change it by a fifth at most in a step.
  for (int c = 0; c < d; ++c) {
    const Axis& axis = equation.axes[c];
    if (equation.values[equation.power(c)] > 0) {
      rate = std::max(
          rate, 25 * equation.values[equation.variance(c)] / std::pow(axis.mean - axis.zero(), 2));
    }
  }
  // The step grows only with some room to spare, so that it cannot swing between two sizes.
  const double stable = std::min(1 / rate, std::max(1.001 * equation.step, 0.8 / rate));
  const double wanted =
      std::max(std::min({stable, k_step_range, accurate_step_}), 2 / k_step_range);
  return std::ldexp(grid_, std::ilogb(wanted / grid_));
}

bool Estimate::choose_step(const Evidence& evidence) {
  const double before = equation_.step;
  if (step_for(equation_, evidence) != before) evaluate(evidence);
  // Only a step that is shorter than the usual gap can be the more accurate.
  const double step = std::min(equation_.step, 2.0);
  for (const double factor : {0.5, 2.0}) {
    Estimate other = *this;
    other.accurate_step_ = 1.001 * factor * step;
    const double next = other.step_for(equation_, evidence);
    if ((next - equation_.step) * (factor - 1) <= 0) continue;
    other.evaluate(evidence);
    // The fit has adapted to the present step's error, which favours that step if it is felt.
    if (factor > 1 || std::ranges::min(fit_.variances) < k_exact_variance) other.improve(evidence);
    if (deviance() - other.deviance() < (factor < 1 ? 10 + k_halving_gain * count() : 0)) continue;
    *this = std::move(other);
    break;
  }
  return equation_.step != before;
}

bool Estimate::simplify_noise(const Evidence& evidence) {
  std::vector<double>& values = equation_.values;
  const std::size_t before = free_.size();
  const auto is_free = [&](int place) { return std::ranges::count(free_, place) > 0; };
  const auto fix = [&](int place, double value) {
    if (std::erase(free_, place) == 0) return;
    values[place] = value;
    equation_.errors[place] = 0;
  };
  const auto score = [&](int place, double from = 0) {
    return equation_.errors[place] > 0 ? std::abs(values[place] - from) / equation_.errors[place]
                                       : 0;
  };
  for (int c = 0; c < equation_.dimension(); ++c) {
    // The two noises can stand in for each other, so they go one at a time, and the last only if
    // nothing is left for it to explain.
    const int own = equation_.variance(c);
    const int error = equation_.error_variance(c);
    const bool both = is_free(own) && is_free(error);
    const int weaker = !is_free(error) || (both && score(own) < score(error)) ? own : error;
    const double negligible = std::max(k_faint_noise * fit_.variances[c], k_least_variance);
    if (both ? score(weaker) < k_significant : values[weaker] < negligible && score(weaker) < 1) {
      fix(weaker, 0);
    }
  }
  const bool variances_stay = free_.size() == before;
  for (int c = 0; c < equation_.dimension(); ++c) {
    const bool silent = values[equation_.variance(c)] == 0;
    const int power = equation_.power(c);
    const double round = std::min(std::round(2 * values[power]) / 2, 1.0);
    if (silent || (variances_stay && score(power) < k_significant)) fix(power, 0);
    if (variances_stay &&
        (score(power, round) < k_significant || std::abs(values[power] - round) < k_same_power)) {
      fix(power, round);
    }
    for (int other = 0; other < c; ++other) {
      const int place = equation_.correlation(c, other);
      if (silent || values[equation_.variance(other)] == 0 ||
          (variances_stay && score(place) < k_significant)) {
        fix(place, 0);
      }
    }
  }
  if (free_.size() == before) return false;
  evaluate(evidence);
  return true;
}

}  // namespace driftline::paths::equation
