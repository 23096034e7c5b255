#include "nn/optimiser.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace driftline::nn {
namespace {

// Past this side, factorising a layer costs more than its better steps save.
constexpr int k_widest_rotated = 512;

bool refreshes_bases(int step) { return step <= 3 || step == 6 || step % 16 == 12; }

double squared_norm(const float* values, std::size_t count) {
  std::array<float, k_row_padding> sums{};  // Independent sums let the loop vectorise.
  for (std::size_t i = 0; i < count; i += k_row_padding) {
    for (int j = 0; j < k_row_padding; ++j) sums[j] += values[i + j] * values[i + j];
  }
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace

Optimiser::Optimiser(Parameters& parameters, const OptimiserSettings& settings)
    : parameters_(parameters),
      settings_(settings),
      gradient_(parameters.values().size()),
      mean_(gradient_.size()),
      square_(gradient_.size()),
      squared_norms_(parameters.layers().size()) {
  for (const Layer& layer : parameters.layers()) {
    auto& bases = bases_.emplace_back();
    if (settings.soap && std::max(layer.inputs, layer.outputs) <= k_widest_rotated) {
      bases.emplace(layer);
    }
  }
}

bool Optimiser::step(std::span<Floats> gradients, double rate, base::Executor& executor) {
  const std::vector<Layer>& layers = parameters_.layers();
  const int count = static_cast<int>(layers.size());
  executor.run(count, [&](int i, int) { squared_norms_[i] = gather(gradients, layers[i]); });
  const auto norm = static_cast<float>(
      std::sqrt(std::accumulate(squared_norms_.begin(), squared_norms_.end(), 0.0)));
  if (!std::isfinite(norm)) return false;

  if (usual_norm_ == 0) usual_norm_ = norm;
  const float allowed = settings_.clip > 0 ? std::min(norm, settings_.clip * usual_norm_) : norm;
  usual_norm_ += 0.05F * (allowed - usual_norm_);
  const float scale = allowed < norm ? allowed / norm : 1;
  ++steps_;
  executor.run(count, [&](int i, int) { update(i, scale, rate); });
  return true;
}

double Optimiser::gather(std::span<Floats> gradients, const Layer& layer) {
  const std::size_t size = layer.size();
  float* sum = gradient_.data() + layer.offset;
  const float* weights = parameters_.values().data() + layer.offset;
  const float decay = settings_.weight_decay;
  for (std::size_t i = 0; i < size; ++i) sum[i] = decay * weights[i];
  for (Floats& gradient : gradients) {
    float* part = gradient.data() + layer.offset;
    for (std::size_t i = 0; i < size; ++i) {
      sum[i] += part[i];
      part[i] = 0;
    }
  }
  return squared_norm(sum, size);
}

void Optimiser::update(std::size_t index, float scale, double rate) {
  const Layer& layer = parameters_.layers()[index];
  const std::size_t size = layer.size();
  float* gradient = gradient_.data() + layer.offset;
  float* mean = mean_.data() + layer.offset;
  float* square = square_.data() + layer.offset;
  const float beta1 = settings_.beta1;
  const float beta2 = settings_.beta2;
  for (std::size_t i = 0; i < size; ++i) gradient[i] *= scale;

  float epsilon = 1e-8F;
  std::optional<Eigenbases>& bases = bases_[index];
  if (bases) {
    bases->observe(gradient, beta2);
    if (refreshes_bases(steps_)) bases->refresh(mean, square);
    bases->rotate(gradient);
    // Rotation leaves rounding errors where there is no gradient, which must not become steps.
    epsilon = 1e-12F + 1e-5F * scale * static_cast<float>(std::sqrt(squared_norms_[index]));
  }
  const auto steps = static_cast<float>(steps_);
  const auto stride = static_cast<float>(rate / (1 - std::pow(beta1, steps)));
  const float unbias = 1 / (1 - std::pow(beta2, steps));
  for (std::size_t i = 0; i < size; ++i) {
    mean[i] += (1 - beta1) * (gradient[i] - mean[i]);
    square[i] += (1 - beta2) * (gradient[i] * gradient[i] - square[i]);
    gradient[i] = stride * mean[i] / (std::sqrt(unbias * square[i]) + epsilon);
  }
  if (bases) bases->rotate_back(gradient);

  float* weights = parameters_.values().data() + layer.offset;
  for (std::size_t i = 0; i < size; ++i) weights[i] -= gradient[i];
  parameters_.refresh(layer);
}

base::StateViews Optimiser::state() {
  base::StateViews views;
  views.add("mean", mean_);
  views.add("square", square_);
  views.add("steps", steps_);
  views.add("usual_norm", usual_norm_);
  for (std::size_t i = 0; i < bases_.size(); ++i) {
    if (bases_[i]) views.add(parameters_.layers()[i].name, bases_[i]->state());
  }
  return views;
}

}  // namespace driftline::nn
