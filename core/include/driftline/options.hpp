#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline {

enum class Domain { real, positive, count, share, binary };
enum class ModelType { automatic, linear, jump_ode, sde };
enum class Effort { quick, standard, thorough };
enum class OptimiserKind { soap, adam };
enum class Preset { none, paper_pendulum, paper_gbm };
enum class Variant { n, n_of, n_is, n_of_is, n_iis, n_of_iis };
enum class Architecture { filter, published };
enum class Loss { squared, paper };
enum class Skipping { mixed, none, all, fixed, increasing, exponential };
enum class Method { match, weak_form };
enum class DriftFamily { affine, polynomial, network };
enum class WeakForm { one_step, many_steps };
enum class GrowthMode { automatic, learned, none };

// These say what to train. An empty field is chosen from the preset, or else from the data.
struct Options {
  TableOptions table;

  std::uint64_t seed = 0;                  // One seed gives one model, whatever `threads` is.
  int threads = 0;                         // 0 uses every core.
  Effort effort = Effort::standard;        // This sizes the training.
  std::optional<int> steps;                // This many iterations replace those of `effort`.
  std::optional<int> batch;                // An iteration uses this many paths or points.
  std::optional<double> learning_rate;     // The schedule peaks at this rate.
  std::optional<OptimiserKind> optimiser;  // The default is SOAP.
  std::optional<double> weight_decay;      // This times the weights is added to the gradient.
  std::optional<double> holdout;           // This share of the data validates.
  std::optional<double> step;              // The solver takes steps of this length of time.
  std::optional<int> width;                // A hidden layer has this many units.
  std::optional<int> depth;                // The field or the drift has this many hidden layers.
  std::vector<Domain> domain;              // Give one for each coordinate, or one for all.

  // These are for paths.
  ModelType model = ModelType::automatic;    // The default blends those that forecast well.
  Preset preset = Preset::none;              // A preset has the jump ODE paper's settings.
  std::optional<Variant> variant;            // A variant is a column of that paper's Table 1.
  std::optional<double> horizon;             // Training forecasts this length of time ahead.
  std::optional<Architecture> architecture;  // This decides how the state jumps and is read.
  std::optional<int> latent;                 // The memory, or published state, has this size.
  std::optional<bool> feedback;              // The published field also sees the forecast.
  std::optional<int> signature;              // The signature input has this level; 0 omits it.
  std::optional<Loss> loss;                  // The loss is squared error, or the paper's.
  std::optional<double> dropout;             // This share of hidden units is dropped.
  std::optional<Skipping> skipping;          // This picks the observations that are inputs.
  std::optional<double> keep;                // Fixed skipping keeps an input with this chance.
  std::optional<double> skip_time;           // Exponential skipping has this mean blind time.
  std::optional<int> epochs;                 // This many passes over the paths replace `steps`.

  // These are for snapshots.
  Method method = Method::match;         // The alternative is the published weak form.
  std::optional<DriftFamily> drift;      // By default, held-out points choose the family.
  std::optional<int> degree;             // A polynomial drift has this degree.
  std::optional<bool> time_dependent;    // The drift also sees the time.
  std::vector<double> sigma;             // Give one noise, one for each coordinate, or none.
  WeakForm form = WeakForm::many_steps;  // This is the form of the weak objective.
  std::optional<int> critic_steps;       // The weak form's critics ascend this often a descent.
  std::optional<int> quadrature;         // Its sum draws this many steps of a path; 0 takes all.

  // This says whether to learn rates of growth, unless `table.growth` names a column of known ones.
  // By default they are learned only where shares change across an empty gap between clusters.
  GrowthMode growth = GrowthMode::automatic;

  // This is set where a length of time was given as "7d" or the like, which suits only dates and
  // clock times.
  bool durations_have_units = false;

  // Sets any field, those of `table` too, by its name, from text such as "0.5" or "a,b". The name
  // "growth" sets the mode from "auto", "learned" or "none", and `table.growth` from any other
  // text. The name "growth_column" always sets `table.growth`.
  void set(std::string_view name, std::string_view value);

  // Sets the fields that a JSON object names.
  void set_json(std::string_view object);
};

}  // namespace driftline
