#include "paths/equation/particles.hpp"

#include <algorithm>
#include <cmath>

#include "base/normals.hpp"

namespace driftline::paths::equation {
namespace {

// Past this skewness, a log-normal would put its mean above nearly all of its values.
constexpr double k_most_skewness = 100;

// A Cholesky factor of correlations, which unlike Eigen's allows them to be singular. A state with
// no noise of its own makes them so.
Eigen::MatrixXd root_of(Eigen::MatrixXd matrix) {
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    double left = 1;
    for (Eigen::Index j = 0; j < i; ++j) {
      double sum = matrix(i, j);
      for (Eigen::Index k = 0; k < j; ++k) sum -= matrix(i, k) * matrix(j, k);
      const double most = std::sqrt(left);
      matrix(i, j) = matrix(j, j) > 1e-6 ? std::clamp(sum / matrix(j, j), -most, most) : 0;
      left = std::max(0.0, left - matrix(i, j) * matrix(i, j));
    }
    matrix(i, i) = std::sqrt(left);
  }
  return matrix;
}

}  // namespace

Marginal::Marginal(double mean, double variance, double third)
    : mean_(mean), deviation_(std::sqrt(std::max(variance, 0.0))) {
  const double skewness = third > 0 ? third / (variance * deviation_) : 0;
  variation_ =
      skewness > 1e-6 ? 2 * std::sinh(std::asinh(std::min(skewness, k_most_skewness) / 2) / 3) : 0;
  shape_ = std::sqrt(std::log1p(variation_ * variation_));
}

double Marginal::quantile(double score) const {
  return mean_ +
         deviation_ * (shape_ > 0 ? std::expm1(shape_ * (score - shape_ / 2)) / variation_ : score);
}

ParticleSolver::ParticleSolver(const Equation& equation, bool antithetic)
    : equation_(equation),
      sparse_(equation),
      antithetic_(antithetic),
      noise_root_(root_of(equation.correlations())) {}

void ParticleSolver::draw_normals(std::size_t count, const Eigen::MatrixXd* root,
                                  base::Random& random) {
  normals_.resize(count * equation_.dimension());
  const std::size_t fresh = antithetic_ ? count / 2 : count;
  for (int c = equation_.dimension() - 1; c >= 0; --c) {
    float* const own = &normals_[c * count];
    base::fill_normals(random, {own, fresh});
    for (std::size_t i = fresh; i < count; ++i) own[i] = -own[i - fresh];
  }
  for (int c = equation_.dimension() - 1; c > 0 && root != nullptr; --c) {
    float* const own = &normals_[c * count];
    for (int j = c; j >= 0; --j) {
      const auto share = static_cast<float>((*root)(c, j)) - (j == c ? 1.F : 0.F);
      for (std::size_t i = 0; i < count && share != 0; ++i) {
        own[i] += share * normals_[j * count + i];
      }
    }
  }
}

std::vector<double> ParticleSolver::draw(const Moments& moments, std::size_t count,
                                         base::Random& random) {
  Eigen::MatrixXd root(moments.d, moments.d);
  for (int c = 0; c < moments.d; ++c) {
    for (int j = 0; j < moments.d; ++j) {
      const double product = moments.covariance(c, c) * moments.covariance(j, j);
      root(c, j) = product > 0 ? moments.covariance(c, j) / std::sqrt(product) : 0;
    }
  }
  root = root_of(std::move(root));
  draw_normals(count, &root, random);
  std::vector<double> states(normals_.size());
  for (int c = 0; c < moments.d; ++c) {
    const Marginal marginal(moments.mean(c), moments.covariance(c, c), moments.third(c));
    for (std::size_t i = c * count; i < (c + 1) * count; ++i) {
      states[i] = marginal.quantile(normals_[i]);
    }
  }
  return states;
}

// This is Milstein's scheme, which gives noise that grows with the level its skew.
void ParticleSolver::diffuse(std::vector<double>& states, double length, base::Random& random) {
  const std::size_t count = states.size() / equation_.dimension();
  draw_normals(count, &noise_root_, random);
  for (int c = 0; c < equation_.dimension(); ++c) {
    double* const x = &states[c * count];
    const float* const z = &normals_[c * count];
    const double usual = std::sqrt(length * equation_.values[equation_.variance(c)]);
    const double power = equation_.values[equation_.power(c)];
    if (power == 0) {
      for (std::size_t i = 0; i < count; ++i) x[i] += usual * z[i];
      continue;
    }
    const double zero = equation_.axes[c].zero();
    const double factor = usual / std::pow(equation_.axes[c].mean - zero, power);
    for (std::size_t i = 0; i < count; ++i) {
      const double level = x[i] - zero;
      if (!(level > 0)) continue;
      const double size = factor * (power == 1     ? level
                                    : power == 0.5 ? std::sqrt(level)
                                                   : std::pow(level, power));
      const double bend = power * size * std::min(size / level, 1.0) / 2;
      x[i] = std::max(zero, x[i] + size * z[i] + bend * (z[i] * z[i] - 1));
    }
  }
}

void ParticleSolver::drift(const double* states, std::size_t count, double* out) {
  terms_.resize(sparse_.terms * count);
  std::fill_n(terms_.begin(), count, 1.0);
  for (int t = 1; t < sparse_.terms; ++t) {
    const Term& term = equation_.terms[t];
    const int v = term.factors.back();
    double* const to = &terms_[t * count];
    if (term.parent > 0) {
      const double* const parent = &terms_[term.parent * count];
      const double* const variable = &terms_[(1 + v) * count];
      for (std::size_t i = 0; i < count; ++i) to[i] = parent[i] * variable[i];
      continue;
    }
    const double floor = sparse_.nonlinear ? equation_.axes[v].floor() : -HUGE_VAL;
    const double ceiling = sparse_.nonlinear ? equation_.axes[v].ceiling() : HUGE_VAL;
    for (std::size_t i = 0; i < count; ++i) {
      to[i] = std::min(std::max(states[v * count + i], floor), ceiling);
    }
  }
  std::fill_n(out, count * equation_.dimension(), 0.0);
  for (const auto [c, term, value] : sparse_.drift) {
    double* const to = out + c * count;
    const double* const from = &terms_[term * count];
    for (std::size_t i = 0; i < count; ++i) to[i] += value * from[i];
  }
}

// Strang's splitting of noise and drift has weak order 2, and so takes two steps to the drift's
// one.
void ParticleSolver::step(std::vector<double>& states, double length, base::Random& random) {
  const auto rates = [&](const double* y, double* out) {
    drift(y, states.size() / equation_.dimension(), out);
    return 0.0;
  };
  if (equation_.largest_variance() == 0) return solver_.step(states, length, rates);
  const int pieces = length > equation_.step / 2 ? 2 : 1;
  for (int i = 0; i < pieces; ++i) {
    diffuse(states, length / pieces / (i == 0 ? 2 : 1), random);
    solver_.step(states, length / pieces, rates);
  }
  diffuse(states, length / pieces / 2, random);
}

std::vector<double> ParticleSolver::measured(std::vector<double> states, base::Random& random) {
  const std::size_t count = states.size() / equation_.dimension();
  draw_normals(count, nullptr, random);
  for (int c = 0; c < equation_.dimension(); ++c) {
    const double deviation =
        std::sqrt(equation_.values[equation_.error_variance(c)] + k_least_variance);
    for (std::size_t i = c * count; i < (c + 1) * count; ++i) states[i] += deviation * normals_[i];
  }
  return states;
}

}  // namespace driftline::paths::equation
