#include "paths/jump_ode/model/jump_ode.hpp"

#include <utility>

#include "paths/jump_ode/model/bands.hpp"
#include "paths/jump_ode/model/components.hpp"
#include "paths/jump_ode/model/impulse.hpp"

namespace driftline::paths::jump_ode {
namespace {

// These lists give each saved number its name and its range, for both saving and loading.
template <class S, class Visit>
void each_shape_number(S& shape, Visit visit) {
  visit("published", shape.architecture, 0, 1);
  visit("latent", shape.latent, 0, 2048);
  visit("width", shape.width, 1, 2048);
  visit("depth", shape.depth, 1, 8);
  visit("signature", shape.signature, 0, 16);
  visit("feedback", shape.feedback, 0, 1);
  visit("masked", shape.masked, 0, 1);
  visit("curved", shape.curved, 0, 1);
}

template <class T, class Visit>
void each_timing_number(T& timing, Visit visit) {
  visit("step", timing.step, 1e-300, 1e300);
  visit("shared_start", timing.shared_start, 0, 1);
  visit("start", timing.start, -1e308, 1e308);
  visit("span", timing.span, 0, 1e6);
  visit("reach", timing.horizon_steps, 1e-9, 1e6);
  visit("gap", timing.gap, 1e-9, 1e15);
  visit("time_unit", timing.unit, 1e-300, 1e300);
  visit("blank_starts", timing.blank_starts, 0, 1);
}

template <class P, class Visit>
void each_population_list(P& population, Visit visit) {
  visit("population_mean", population.mean);
  visit("population_lower", population.lower);
  visit("population_upper", population.upper);
  visit("population_least", population.least);
  visit("population_most", population.most);
  visit("population_change", population.change);
  visit("population_first_mean", population.first_mean);
  visit("population_first_spread", population.first_spread);
}

}  // namespace

double Timing::origin(double first) const {
  const double late = (first - start) / step;
  return shared_start && late >= -gap && late <= span ? start : first;
}

JumpOde::JumpOde(const Shape& shape, const Timing& timing, training::Scaling scaling,
                 Population population)
    : shape(shape),
      timing(timing),
      scaling(std::move(scaling)),
      population(std::move(population)),
      band(band_parameters.add("band", Bands::sizes(shape))),
      band_factors(2 * std::size_t{1} * shape.coordinates, 1.0) {
  const Components::Sizes sizes = components(shape).sizes(shape);
  field = parameters.add("field", sizes.field);
  jump = parameters.add("jump", sizes.jump);
  if (!sizes.readout.empty()) readout = parameters.add("readout", sizes.readout);
  if (shape.events > 0) impulse = parameters.add("impulse", Impulse::sizes(shape));
}

void JumpOde::initialise(std::uint64_t seed) {
  const float last_scale = components(shape).traits().last_layer_scale;
  base::Random random(seed);
  for (const nn::Network* network : {&field, &jump, &readout, &impulse}) {
    parameters.initialise(*network, random, last_scale);
  }
  band_parameters.initialise(band, random, 0.1F);
}

JumpOde JumpOde::load(const storage::ModelFile& file, const table::Schema& schema) {
  Shape shape{.coordinates = static_cast<int>(schema.coordinates.size()),
              .covariates = static_cast<int>(schema.covariates.size()),
              .events = static_cast<int>(schema.events.size())};
  Timing timing;
  const auto read = [&]<class T>(const char* key, T& field, double least, double most) {
    field = static_cast<T>(file.number(key, least, most));
  };
  each_shape_number(shape, read);
  each_timing_number(timing, read);
  if (shape.coordinates == 0 || shape.state() < shape.coordinates ||
      (shape.feedback && shape.architecture == Architecture::filter)) {
    storage::refuse_model("its sizes do not fit together");
  }
  Population population;
  each_population_list(population, [&](const char* key, std::vector<double>& list) {
    list = file.numbers(key, shape.coordinates);
  });

  JumpOde model(shape, timing, training::Scaling::load(file, schema.width()),
                std::move(population));
  file.restore(model.parameters);
  file.restore(model.band_parameters);
  model.band_factors = file.numbers("band_factors", model.band_factors.size());
  return model;
}

void JumpOde::save(storage::ModelFile& file) const {
  const auto write = [&](const char* key, auto field, double, double) {
    file.set_number(key, static_cast<double>(field));
  };
  each_shape_number(shape, write);
  each_timing_number(timing, write);
  each_population_list(population, [&](const char* key, const std::vector<double>& list) {
    file.set_numbers(key, list);
  });
  scaling.save(file);
  file.store(parameters);
  file.store(band_parameters);
  file.set_numbers("band_factors", band_factors);
}

}  // namespace driftline::paths::jump_ode
