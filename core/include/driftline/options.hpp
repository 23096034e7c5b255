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

// What to train. An empty field is chosen from the preset, or else from the data.
struct Options {
  TableOptions table;

  std::uint64_t seed = 0;                  // one seed gives one model, whatever `threads` is
  int threads = 0;                         // 0 uses every core
  Effort effort = Effort::standard;        // sizes the training
  std::optional<int> steps;                // optimiser steps, in place of `effort`'s
  std::optional<int> batch;                // paths or points in a step
  std::optional<double> learning_rate;     // at its peak
  std::optional<OptimiserKind> optimiser;  // SOAP or Adam
  std::optional<double> weight_decay;      // this times the weights is added to the gradient
  std::optional<double> holdout;           // the share of the data that validates
  std::optional<double> step;              // the solver's step, in the data's time units
  std::optional<int> width;                // units in a hidden layer
  std::optional<int> depth;                // hidden layers of the field or the drift
  std::vector<Domain> domain;  // the values that each coordinate can take, or one for all

  // Paths
  ModelType model = ModelType::automatic;    // by default, a blend of those that forecast well
  Preset preset = Preset::none;              // the settings of the jump ODE paper
  std::optional<Variant> variant;            // a column of its Table 1
  std::optional<double> horizon;             // how far ahead to learn, in the data's time units
  std::optional<Architecture> architecture;  // how the state jumps and is read
  std::optional<int> latent;                 // size of the memory, or of the published state
  std::optional<bool> feedback;              // the published field also sees the forecast
  std::optional<int> signature;              // level of the signature input; 0 for none
  std::optional<Loss> loss;                  // squared error, or the paper's
  std::optional<double> dropout;             // the share of hidden units dropped
  std::optional<Skipping> skipping;          // which observations training uses as inputs
  std::optional<double> keep;                // skipping=fixed: the chance that one is used
  std::optional<double> skip_time;           // skipping=exponential: the mean blind time
  std::optional<int> epochs;                 // passes over the paths, in place of `steps`

  // Snapshots
  Method method = Method::match;         // simulate and match, or the published weak form
  std::optional<DriftFamily> drift;      // the family of the drift
  std::optional<int> degree;             // of a polynomial drift
  std::optional<bool> time_dependent;    // the drift also sees the time
  std::vector<double> sigma;             // noise: one number, one a coordinate, or none to learn it
  WeakForm form = WeakForm::many_steps;  // the weak objective's form
  std::optional<int> critic_steps;       // weak form: ascents for each descent
  std::optional<int> quadrature;  // weak form: steps of a path drawn for its sum; 0 takes all

  // Set where a length of time was given as "7d" or the like, which suits only dates and clock
  // times.
  bool durations_have_units = false;

  // Sets any field, those of `table` too, by its name, from text such as "0.5" or "a,b".
  void set(std::string_view name, std::string_view value);

  // Sets the fields that a JSON object names.
  void set_json(std::string_view object);
};

}  // namespace driftline
