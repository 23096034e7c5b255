#include "snapshots/sde_learner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "sde/solver.hpp"
#include "snapshots/families.hpp"
#include "transport/distances.hpp"

namespace driftline::snapshots {
namespace {

constexpr int k_most_judged = 48;
constexpr double k_infinity = std::numeric_limits<double>::infinity();

// One judgement simulates this many points, over all snapshots.
constexpr int k_points_to_watch = 512;
constexpr int k_points_to_choose = 3072;

// Returns by how many standard errors `scores` are worse than `best`, in a paired comparison.
double deficit(const std::vector<double>& scores, const std::vector<double>& best) {
  const auto count = static_cast<double>(best.size());
  double sum = 0, squares = 0;
  for (std::size_t i = 0; i < best.size(); ++i) {
    sum += scores[i] - best[i];
    squares += (scores[i] - best[i]) * (scores[i] - best[i]);
  }
  return sum / std::sqrt(std::max(squares - sum * sum / count, 1e-30));
}

// Returns the deficit that a family may have and still be preferred to those after it. It is lower
// for those that extrapolate worst if wrong: a steady drift, a polynomial and a smooth route.
double benefit_of_doubt(const sde::Sde& sde) {
  return sde.shape.degree != 1 || !sde.mean_path.empty() ? 1.5 : 3;
}

}  // namespace

SdeLearner::SdeLearner(TrainingPoints population, const PreparedTable& prepared,
                       const Options& options, base::Executor& executor)
    : options_(options),
      population_(std::move(population)),
      sdes_(starting_sdes(options, population_, prepared)),
      executor_(executor),
      judged_path_(population_.mean_path()) {
  std::vector<Place> held;
  for (const Series& series : population_.series) {
    for (int s = 1; s < series.snapshots(); ++s) held.push_back({&series, s});
  }
  const auto holds_none = [](const Place& place) {
    return place.series->held(place.snapshot) == 0;
  };
  if (!std::ranges::all_of(held, holds_none)) std::erase_if(held, holds_none);
  const std::size_t count = std::min<std::size_t>(held.size(), k_most_judged);
  for (std::size_t i = 0; i < count; ++i) judged_.push_back(held[i * held.size() / count]);

  population_.release_held_out(true);
  whole_path_ = population_.mean_path();
  population_.release_held_out(false);
  for (const sde::Sde& sde : sdes_) {
    judged_weights_.resize(std::max(judged_weights_.size(), sde.parameters.values().size()));
  }
}

void SdeLearner::set_steps(int standard) {
  steps_ = options_.steps.value_or(options_.effort == Effort::quick      ? standard / 2
                                   : options_.effort == Effort::thorough ? standard * 5
                                                                         : standard);
}

training::TrainingPlan SdeLearner::plan() const {
  // A few hundred held-out points cannot see what the last iterations gain, so only weights that
  // are plainly worse are passed over.
  return {.steps = steps_, .validate_every = std::clamp(steps_ / 10, 1, 500), .tolerance = 0.1};
}

void SdeLearner::add_optimisers(const nn::OptimiserSettings& settings) {
  for (sde::Sde& sde : sdes_) {
    // Rotating would spread an uncoupled drift's steps over the gradients that it does not have.
    nn::OptimiserSettings own = settings;
    own.soap &= !sde.shape.constrained();
    optimisers_.push_back(std::make_unique<nn::Optimiser>(sde.parameters, own));
  }
}

bool SdeLearner::descend(std::size_t index, std::span<nn::Floats> gradients, double rate) {
  sde::Sde& sde = sdes_[index];
  for (nn::Floats& gradient : gradients) sde.constrain(gradient);
  float* log_sigma = &sde.parameters.values()[sde.diffusion.log_sigma.offset];
  std::vector<float> given;
  if (!options_.sigma.empty()) {
    given.assign(log_sigma, log_sigma + sde.shape.dimension);
    for (nn::Floats& gradient : gradients) {
      std::fill_n(&gradient[sde.diffusion.log_sigma.offset], given.size(), 0.F);
    }
  }
  const bool finite = optimisers_[index]->step(gradients, rate, executor_);
  // Weight decay moves even weights that have no gradient.
  std::ranges::copy(given, log_sigma);
  return finite;
}

// The energy score is proper: unlike W1, it is best for the true distribution and not for a
// narrower one. Every SDE gets the same starts and the same seeds, so that differences are the
// SDEs' own.
std::vector<double> SdeLearner::judge(const sde::Sde& sde, const Place& place, int count) const {
  const auto& [series, to] = place;
  const int dimension = population_.dimension();
  const int from = std::max(0, to - 1 - series->max_lag() / 3);
  base::Random random(options_.seed, to, count);
  nn::Matrix points(dimension, count), covariates(population_.covariates(), count);
  series->draw(from, Role::start, count, sde.mean_path, random, points.from(0), covariates.from(0));
  sde::Solver solver(sde);
  solver.set_covariates(covariates.from(0));
  solver.advance(points.from(0), count, series->time(from), series->time(to), random);
  transport::Sample forecast{static_cast<std::size_t>(dimension),
                             std::vector<double>(count * dimension)};
  for (int k = 0; k < dimension; ++k) {
    const double centre = sde.mean_path.at(series->time(to), k).position;
    for (int i = 0; i < count; ++i) forecast.values[i * dimension + k] = centre + points[i][k];
  }

  // Where nothing is held out, training points stand in.
  const std::size_t held = series->held(to);
  const std::size_t first = held > 0 ? series->rows(to).size() - held : 0;
  std::vector<double> scores = transport::energy_scores(
      forecast, series->sample(to, first, 2 * static_cast<std::size_t>(count)));
  double mean_weight = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i] *= series->weight(to, Role::end, first + i);
    mean_weight += series->weight(to, Role::end, first + i) / static_cast<double>(scores.size());
  }
  for (double& score : scores) score /= mean_weight;
  return scores;
}

SdeLearner::Judgement SdeLearner::judge(const sde::Sde& sde, int simulated) const {
  const int count = std::clamp(simulated / static_cast<int>(judged_.size()), 64, 1024);
  Judgement judgement;
  for (const Place& place : judged_) {
    const std::vector<double> scores = judge(sde, place, count);
    judgement.scores.insert(judgement.scores.end(), scores.begin(), scores.end());
  }
  judgement.loss = std::reduce(judgement.scores.begin(), judgement.scores.end()) /
                   static_cast<double>(judgement.scores.size());
  if (!std::isfinite(judgement.loss)) judgement.loss = k_infinity;
  return judgement;
}

double SdeLearner::validate() {
  const double loss = judge(sdes_[leader_], k_points_to_watch).loss;
  if (!refitting_) return loss;
  // The points are no longer held out. They still show divergence, but give no honest new figure.
  return loss <= 1.5 * judged_loss_ + 0.1 ? judged_loss_ : k_infinity;
}

void SdeLearner::choose() {
  std::vector<Judgement> judgements(sdes_.size());
  executor_.run(static_cast<int>(sdes_.size()),
                [&](int i, int) { judgements[i] = judge(sdes_[i], k_points_to_choose); });
  const auto best = std::ranges::min_element(judgements, {}, &Judgement::loss);
  std::size_t simplest = 0;
  while (&judgements[simplest] != &*best && !(deficit(judgements[simplest].scores, best->scores) <=
                                              benefit_of_doubt(sdes_[simplest]))) {
    ++simplest;
  }
  leader_ = static_cast<int>(simplest);
}

void SdeLearner::start_refit() {
  judged_loss_ = validate();
  std::ranges::copy(sdes_[leader_].parameters.values(), judged_weights_.begin());
  refitting_ = true;
  SdeLearner::restored();
}

base::StateViews SdeLearner::weights() {
  base::StateViews views;
  views.add("leader", leader_);
  views.add("refitting", refitting_);
  for (std::size_t i = 0; i < sdes_.size(); ++i) {
    views.add("sde" + std::to_string(i), sdes_[i].parameters.values());
  }
  views.add("judged", judged_weights_);
  return views;
}

base::StateViews SdeLearner::state() {
  base::StateViews views = weights();
  views.add("judged_loss", judged_loss_);
  for (std::size_t i = 0; i < optimisers_.size(); ++i) {
    views.add("optimiser" + std::to_string(i), optimisers_[i]->state());
  }
  return views;
}

void SdeLearner::restored() {
  leader_ = std::clamp(leader_, 0, static_cast<int>(sdes_.size()) - 1);
  population_.release_held_out(refitting_);
  for (sde::Sde& sde : sdes_) {
    sde.parameters.refresh();
    if (!sde.mean_path.empty()) sde.mean_path = refitting_ ? whole_path_ : judged_path_;
  }
}

sde::Sde SdeLearner::model(const base::State& weights) const {
  const auto leader = static_cast<std::size_t>(weights.numbers.at("leader"));
  sde::Sde sde = sdes_.at(leader);
  std::ranges::copy(weights.arrays.at("sde" + std::to_string(leader)),
                    sde.parameters.values().begin());
  sde.parameters.refresh();
  if (!sde.mean_path.empty()) sde.mean_path = refitted(weights) ? whole_path_ : judged_path_;
  return sde;
}

sde::Sde SdeLearner::judged_model(const base::State& weights) const {
  sde::Sde sde = model(weights);
  if (!refitted(weights)) return sde;
  nn::Floats& values = sde.parameters.values();
  std::copy_n(weights.arrays.at("judged").begin(), values.size(), values.begin());
  sde.parameters.refresh();
  if (!sde.mean_path.empty()) sde.mean_path = judged_path_;
  return sde;
}

}  // namespace driftline::snapshots
