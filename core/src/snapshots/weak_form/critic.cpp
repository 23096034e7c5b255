#include "snapshots/weak_form/critic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nn/kernels.hpp"
#include "sde/row_loops.hpp"

namespace driftline::snapshots {
namespace {

// out = the unit vector along vector * matrix. Returns the length that it had.
float unit_product(const nn::Floats& vector, const float* matrix, int rows, int columns,
                   nn::Floats& out) {
  nn::kernels().multiply({.a = vector.data(),
                          .b = matrix,
                          .b_stride = nn::padded(columns),
                          .c = out.data(),
                          .rows = 1,
                          .columns = columns,
                          .depth = rows});
  const float length = std::sqrt(std::inner_product(out.begin(), out.end(), out.begin(), 1e-20F));
  for (float& value : out) value /= length;
  return length;
}

}  // namespace

Critic::Critic(int dimension, base::Random& random)
    : centre(nn::padded(dimension)), gain(nn::padded(dimension), 1.F) {
  std::vector<int> sizes(k_hidden_layers + 2, k_width);
  sizes.front() = dimension;
  sizes.back() = 1;
  network = raw.add("critic", sizes);
  raw.initialise(network, random);
  weights = raw;
  for (const nn::Layer& layer : network.layers) {
    Singular& singular = singulars_.emplace_back(
        Singular{nn::Floats(nn::padded(layer.inputs)), nn::Floats(nn::padded(layer.outputs))});
    std::generate_n(singular.left.begin(), layer.inputs, [&] { return random.normal(); });
  }
  normalise(20);
}

void Critic::normalise(int rounds) {
  for (std::size_t i = 0; i < singulars_.size(); ++i) {
    const nn::Layer& layer = network.layers[i];
    auto& [left, right, value] = singulars_[i];
    const float* matrix = &raw.values()[layer.offset];
    for (int round = 0; round < rounds; ++round) {
      unit_product(left, matrix, layer.inputs, layer.outputs, right);
      value = unit_product(right, &raw.transposed()[layer.transposed_offset], layer.outputs,
                           layer.inputs, left);
    }
    float* bias = std::transform(matrix, matrix + layer.inputs * layer.stride(),
                                 &weights.values()[layer.offset],
                                 [scale = 1 / value](float weight) { return weight * scale; });
    std::copy_n(&raw.values()[layer.bias_offset()], layer.stride(), bias);
  }
  weights.refresh();
}

void Critic::pull_back(nn::Floats& gradient) const {
  for (std::size_t i = 0; i < singulars_.size(); ++i) {
    const nn::Layer& layer = network.layers[i];
    const auto& [left, right, value] = singulars_[i];
    nn::Float4 products{};
    for (std::size_t at = layer.offset; at < layer.bias_offset(); at += nn::k_float4_size) {
      products += nn::load(&gradient[at]) * nn::load(&weights.values()[at]);
    }
    const float along = nn::total(products);
    const float scale = 1 / value;
    for (int row = 0; row < layer.inputs; ++row) {
      float* grads = &gradient[layer.offset + row * layer.stride()];
      const float share = along * left[row];
      for (int o = 0; o < layer.outputs; ++o) grads[o] = (grads[o] - share * right[o]) * scale;
    }
  }
}

void Critic::look(nn::Rows points, int count, nn::Rows inputs) const {
  sde::for_float4s(count, network.inputs(), [&](int row, int k) {
    nn::store(inputs[row] + k,
              (nn::load(points[row] + k) - nn::load(&centre[k])) * nn::load(&gain[k]));
  });
}

base::StateViews Critic::state() {
  base::StateViews views;
  views.add("raw", raw.values());
  views.add("weights", weights.values());
  for (int layer = 0; auto& [left, right, value] : singulars_) {
    const std::string name = "singular" + std::to_string(layer++);
    views.add(name + ".left", left);
    views.add(name + ".right", right);
    views.add(name + ".value", value);
  }
  return views;
}

}  // namespace driftline::snapshots
