#include "snapshots/families.hpp"

#include <algorithm>
#include <string>

#include "base/errors.hpp"
#include "driftline/error.hpp"
#include "sde/families.hpp"

namespace driftline::snapshots {
namespace {

constexpr double k_most_steps_a_gap = 2000;

bool is_route(const sde::DriftShape& shape) { return shape.timed && !shape.hidden.empty(); }

// The weak form trains its families in turn, so it takes two at most: a simple and a general one.
std::vector<sde::DriftShape> weak_form_shapes(Options options, int dimension, int covariates) {
  options.time_dependent = options.time_dependent.value_or(false);
  std::vector<sde::DriftShape> shapes = sde::drift_shapes(options, dimension, covariates);
  if (!sde::asked_family(options)) {
    std::erase_if(shapes,
                  [](const auto& shape) { return !shape.uncoupled && shape.hidden.empty(); });
  }
  return shapes;
}

std::vector<sde::DriftShape> matching_shapes(const Options& options, int dimension, int covariates,
                                             int gaps) {
  if (options.critic_steps || options.quadrature || options.form != Options{}.form) {
    base::refuse_option("`form`, `critic_steps` and `quadrature` are for `method=weak-form` alone");
  }
  std::vector<sde::DriftShape> all = sde::drift_shapes(options, dimension, covariates);
  // One gap cannot tell even an uncoupled drift from an unknown noise.
  const bool blind = gaps == 1 && options.sigma.empty();
  if ((gaps >= dimension && !blind) || !is_route(all.back())) return all;

  // With fewer gaps than coordinates, a drift that couples them can join the snapshots by many
  // wild routes, and held-out points, being of the same times, cannot tell. The smooth route then
  // comes before an affine drift, and polynomials and networks stay out.
  std::vector<sde::DriftShape> shapes;
  for (const sde::DriftShape& shape : all) {
    if (shape.degree == 0 || (shape.uncoupled && !blind)) shapes.push_back(shape);
  }
  shapes.push_back(all.back());
  for (const sde::DriftShape& shape : all) {
    if (shape.degree == 1 && !shape.uncoupled && shape.hidden.empty() && !blind) {
      shapes.push_back(shape);
    }
  }
  return shapes;
}

// A thread keeps every step of the points that it simulates: their activations when matching, and
// their positions in the weak form.
void check_memory(const sde::Sde& sde, const Options& options, const TrainingPoints& population) {
  double floats = 0;
  if (options.method == Method::weak_form) {
    const int paths = std::max(128, options.batch.value_or(0) / 16);
    floats = population.span() / sde.step * paths * nn::padded(sde.shape.dimension);
  } else {
    for (const nn::Layer& layer : sde.parameters.layers()) floats += nn::padded(layer.inputs);
    floats *= population.longest_run() / sde.step * 256;
  }
  if (floats * sizeof(float) > 1e9) {
    throw Error(ErrorCode::limit,
                "a training step would take more than 1 GB on each thread; raise `step`, or lower "
                "`batch`, `width` or `depth`");
  }
}

// A formula's coefficients are read as rates, so it gets finer steps than a network does.
double solver_step(const Options& options, const TrainingPoints& population,
                   const Normalisation& normalisation, const sde::DriftShape& shape) {
  double longest = 0;
  double shortest = population.span();
  for (const Series& series : population.series) {
    for (int s = 1; s < series.snapshots(); ++s) {
      longest = std::max(longest, series.time(s) - series.time(s - 1));
      shortest = std::min(shortest, series.time(s) - series.time(s - 1));
    }
  }
  const bool formula = shape.hidden.empty();
  if (!options.step && options.method == Method::weak_form) {
    // Its trapezoid sum and Euler's scheme differ by a term of the order of the step.
    return population.span() / std::max(80, 4 * (population.gaps() + 1)) / (formula ? 2 : 1);
  }
  // Euler's scheme is exact for a steady drift. Only growth along the way needs a few steps.
  if (!options.step && shape.degree == 0) return std::min(longest / 4, sde::k_span);
  if (!options.step) {
    // Even gaps get 6 steps, a short one at least 4, and no run over 40, or over 400 if it crosses
    // a huge gap. A formula gets twice that.
    const double finest = std::max(population.usual_run() / 40, population.longest_run() / 400);
    return std::max(std::min(shortest / 4, longest / 6), finest) / (formula ? 2 : 1);
  }
  const double step = *options.step / normalisation.time_unit();
  if (!(longest / step <= k_most_steps_a_gap)) {
    throw Error(ErrorCode::limit,
                "option `step` is too small: the longest gap would take more than 2,000 steps");
  }
  return std::min(step, sde::k_span);
}

// Snapshots hardly tell the noise from a drift that depends on time, so that family keeps much of
// the sigma that it starts with, and starts with little.
std::vector<double> starting_sigma(const sde::DriftShape& shape, const Options& options,
                                   const TrainingPoints& population,
                                   const Normalisation& normalisation) {
  const std::size_t given = options.sigma.size();
  const std::size_t coordinates = normalisation.coordinates();
  if (given > 1 && given != coordinates) {
    base::refuse_option("option `sigma` has " + std::to_string(given) +
                        " numbers, but must have 1, or one for each of the " +
                        std::to_string(coordinates) + " coordinates");
  }
  std::vector<double> sigma(normalisation.dimension());
  for (int k = 0; k < normalisation.dimension(); ++k) {
    sigma[k] = given == 0 ? (shape.timed ? 0.25 : 0.5) * std::max(population.deviation[k], 0.01)
                          : options.sigma[given == 1 ? 0 : normalisation.moving[k]] /
                                normalisation.sigma_unit(k);
    if (sigma[k] > 1e4) {
      base::refuse_option(
          "option `sigma` is far larger than the data allow; it is in the data's units per "
          "square root of time");
    }
  }
  return sigma;
}

// `sigma` is the noise at the data's mean.
void set_noise(sde::Sde& sde, std::vector<double> sigma, const PreparedTable& prepared) {
  const Normalisation& normalisation = prepared.normalisation;
  sde.diffusion.power = prepared.noise_powers;
  for (int k = 0; k < sde.shape.dimension; ++k) {
    sde.diffusion.zero[k] = normalisation.scaling.apply(normalisation.moving[k], 0);
    sigma[k] /= sde.diffusion.level(k, 0).factor;
  }
  sde.set_sigma(sigma);
}

// A coordinate's bounds lie a quarter of its range beyond the data. A covariate's are its range.
void set_bounds(sde::Sde& sde, const TrainingPoints& population) {
  for (int v = 0; v < std::ssize(population.lowest); ++v) {
    const float margin =
        v < sde.shape.dimension ? (population.highest[v] - population.lowest[v]) / 4 : 0;
    sde.lowest[v] = population.lowest[v] - margin;
    sde.highest[v] = population.highest[v] + margin;
  }
}

}  // namespace

std::vector<sde::Sde> starting_sdes(const Options& options, const TrainingPoints& population,
                                    const PreparedTable& prepared) {
  const Normalisation& normalisation = prepared.normalisation;
  std::vector<sde::Sde> sdes;
  const int dimension = population.dimension();
  for (const sde::DriftShape& shape :
       options.method == Method::weak_form
           ? weak_form_shapes(options, dimension, population.covariates())
           : matching_shapes(options, dimension, population.covariates(), population.gaps())) {
    sde::Sde& sde =
        sdes.emplace_back(shape, solver_step(options, population, normalisation, shape));
    sde.span = population.span();
    check_memory(sde, options, population);
    set_noise(sde, starting_sigma(shape, options, population, normalisation), prepared);
    set_bounds(sde, population);
    if (shape.hidden.empty()) continue;
    base::Random random(options.seed, sdes.size());
    sde.parameters.initialise(sde.network, random, 0.1F);
    if (shape.timed && options.method == Method::match) sde.mean_path = population.mean_path();
  }
  return sdes;
}

}  // namespace driftline::snapshots
