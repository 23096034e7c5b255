#include "snapshots/growth/growth_field.hpp"

#include <algorithm>
#include <cmath>

#include "nn/optimiser.hpp"
#include "training/schedule.hpp"

namespace driftline::snapshots {
namespace {

// A rate is one smooth number for each point, so a small network and a short fit are enough.
constexpr int k_width = 32;
constexpr int k_iterations = 500;
constexpr int k_batch = 256;
constexpr double k_learning_rate = 0.02;

}  // namespace

void GrowthField::Examples::add(std::span<const float> point, double time, double rate) {
  points.insert(points.end(), point.begin(), point.end());
  times.push_back(time);
  rates.push_back(rate);
}

GrowthField::GrowthField(int width, double span, double unit)
    : width_(width),
      span_(span),
      unit_(unit),
      network_(parameters_.add("growth", {width + 1, k_width, k_width, 1})) {}

void GrowthField::write_input(const float* point, double time, float* input) const {
  std::copy_n(point, width_, input);
  input[width_] = static_cast<float>(4 * std::clamp(time / span_, 0.0, 1.0) - 2);
}

GrowthField GrowthField::fit(const Examples& examples, double span, std::uint64_t seed) {
  const std::size_t count = examples.rates.size();
  const std::size_t width = examples.points.size() / count;
  double squares = 0;
  for (const double rate : examples.rates) squares += rate * rate;
  GrowthField field(static_cast<int>(width), span,
                    std::max(std::sqrt(squares / static_cast<double>(count)), 1e-9));
  base::Random random(seed, count);
  field.parameters_.initialise(field.network_, random, 0.1F);

  nn::Optimiser optimiser(field.parameters_, {.beta1 = 0.9F});
  nn::Floats gradient(field.parameters_.values().size());
  nn::Tape tape(field.network_, field.parameters_);
  base::Executor this_thread(1);
  std::vector<float> errors(k_batch);
  for (int iteration = 0; iteration < k_iterations; ++iteration) {
    tape.reset(gradient.data());
    const nn::Rows inputs = tape.push(k_batch);
    for (int row = 0; row < k_batch; ++row) {
      const std::size_t i = random.below(count);
      field.write_input(&examples.points[i * width], examples.times[i], inputs[row]);
      errors[row] = static_cast<float>(-examples.rates[i] / field.unit_);
    }
    const nn::Rows outputs = tape.forward();
    for (int row = 0; row < k_batch; ++row) errors[row] += outputs[row][0];
    const nn::Rows grads = tape.pop(k_batch);
    for (int row = 0; row < k_batch; ++row) grads[row][0] = errors[row] / k_batch;
    tape.backward(0);
    tape.flush();
    optimiser.step({&gradient, 1}, k_learning_rate * training::rate_share(iteration, k_iterations),
                   this_thread);
  }
  return field;
}

std::optional<GrowthField> GrowthField::load(const storage::ModelFile& file, int width,
                                             double span) {
  const double unit = file.number("growth_unit", 0, 1e30);
  if (unit == 0) return {};
  GrowthField field(width, span, unit);
  file.restore(field.parameters_);
  return field;
}

void GrowthField::save(const std::optional<GrowthField>& field, storage::ModelFile& file) {
  file.set_number("growth_unit", field ? field->unit_ : 0);
  if (field) file.store(field->parameters_);
}

std::vector<double> GrowthField::rates(std::span<const float> points, double time) const {
  std::vector<double> rates(points.size() / width_);
  nn::Tape tape(network_, parameters_);
  for (std::size_t first = 0; first < rates.size(); first += k_batch) {
    const auto count = static_cast<int>(std::min<std::size_t>(k_batch, rates.size() - first));
    const nn::Rows inputs = tape.push(count);
    for (int row = 0; row < count; ++row) {
      write_input(&points[(first + row) * width_], time, inputs[row]);
    }
    const nn::Rows outputs = tape.forward();
    for (int row = 0; row < count; ++row) rates[first + row] = unit_ * outputs[row][0];
  }
  return rates;
}

}  // namespace driftline::snapshots
