#include "snapshots/critic.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "net/kernels.hpp"
#include "snapshots/row_loops.hpp"

namespace driftline {
namespace {

constexpr int k_hidden_layers = 3;

// out = the unit vector along vector * matrix. Returns the length that it had.
float unit_product(const Floats& vector, const float* matrix, int rows, int columns, Floats& out) {
  kernels().multiply({.a = vector.data(),
                      .b = matrix,
                      .b_stride = padded(columns),
                      .c = out.data(),
                      .rows = 1,
                      .columns = columns,
                      .depth = rows});
  const float length = std::sqrt(std::inner_product(out.begin(), out.end(), out.begin(), 1e-20F));
  for (float& value : out) value /= length;
  return length;
}

}  // namespace

Critic::Critic(int dimension, Random& random)
    : centre(padded(dimension)), gain(padded(dimension), 1.F) {
  std::vector<int> sizes(k_hidden_layers + 2, k_width);
  sizes.front() = dimension;
  sizes.back() = 1;
  network = raw.add("critic", sizes);
  raw.initialise(network, random);
  weights = raw;
  for (const Layer& layer : network.layers) {
    Singular& singular = singulars_.emplace_back(
        Singular{Floats(padded(layer.inputs)), Floats(padded(layer.outputs))});
    std::generate_n(singular.left.begin(), layer.inputs, [&] { return random.normal(); });
  }
  normalise(20);
}

void Critic::normalise(int rounds) {
  for (std::size_t i = 0; i < singulars_.size(); ++i) {
    const Layer& layer = network.layers[i];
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

void Critic::pull_back(Floats& gradient) const {
  for (std::size_t i = 0; i < singulars_.size(); ++i) {
    const Layer& layer = network.layers[i];
    const auto& [left, right, value] = singulars_[i];
    Lanes products{};
    for (std::size_t at = layer.offset; at < layer.bias_offset(); at += k_lanes) {
      products += load(&gradient[at]) * load(&weights.values()[at]);
    }
    const float along = total(products);
    const float scale = 1 / value;
    for (int row = 0; row < layer.inputs; ++row) {
      float* slopes = &gradient[layer.offset + row * layer.stride()];
      const float share = along * left[row];
      for (int o = 0; o < layer.outputs; ++o) slopes[o] = (slopes[o] - share * right[o]) * scale;
    }
  }
}

void Critic::look(Rows points, int count, Rows inputs) const {
  for_lanes(count, network.inputs(), [&](int row, int k) {
    store(inputs[row] + k, (load(points[row] + k) - load(&centre[k])) * load(&gain[k]));
  });
}

void Critic::expose(std::vector<std::span<float>>& state) {
  state.insert(state.end(), {raw.values(), weights.values()});
  for (auto& [left, right, value] : singulars_)
    state.insert(state.end(), {left, right, {&value, 1}});
}

Generator::Generator(int dimension)
    : dimension_(dimension), capacity_(std::max(6, 96 / (dimension + 2) / 6 * 6)) {
  const int rows = capacity_ * (dimension + 2);
  slopes_ = next_slopes_ = Matrix(Critic::k_width, rows);
  input_slopes_ = Matrix(dimension, rows);
  sums_.assign(k_hidden_layers, slopes_);
  inputs_.assign(k_hidden_layers + 1, slopes_);
  inputs_.front() = input_slopes_;
  output_ = Matrix(1, capacity_);
}

void Generator::apply_gain(Rows from, Rows to) const {
  for_lanes(count_, dimension_, [&](int row, int k) {
    store(to[row] + k, load(from[row] + k) * load(&critic_->gain[k]));
  });
}

Rows Generator::forward(const Critic& critic, Rows points, Rows drifts, const float* sigma,
                        int count) {
  critic_ = &critic;
  Matrix& first = inputs_.front();
  if (count != count_) std::ranges::fill(first.values(), 0.F);
  count_ = count;
  critic.look(points, count, first.from(0));
  apply_gain(drifts, first.from(count));
  for (int k = 0; k < dimension_; ++k) {
    for (int i = 0; i < count; ++i) first[(2 + k) * count + i][k] = sigma[k] * critic.gain[k];
  }

  const float* weights = critic.weights.values().data();
  for (int l = 0; l <= k_hidden_layers; ++l) {
    const Layer& layer = critic.network.layers[l];
    const bool hidden = l < k_hidden_layers;
    Product product{.a = inputs_[l][count],
                    .a_stride = inputs_[l].stride(),
                    .b = weights + layer.offset,
                    .b_stride = layer.stride(),
                    .c = hidden ? sums_[l][count] : output_[0],
                    .c_stride = layer.stride(),
                    .rows = hidden ? count * (dimension_ + 1) : count,
                    .columns = layer.outputs,
                    .depth = layer.inputs};
    kernels().multiply(product);
    if (!hidden) break;
    product.a = inputs_[l][0];
    product.c = inputs_[l + 1][0];
    product.rows = count;
    product.finish = Finish::tanh;
    product.bias = weights + layer.bias_offset();
    kernels().multiply(product);
    kernels().tanh_jet(sums_[l][0], inputs_[l + 1][0], count * layer.stride(), dimension_);
  }
  return output_.from(0);
}

void Generator::propagate(const float* shares, float* gradient) {
  const int rows = count_ * (dimension_ + 2);
  const auto add_gradient = [&](const float* a, std::ptrdiff_t a_stride, int inputs, Rows slopes,
                                int depth, const Layer& layer, std::size_t offset) {
    if (gradient == nullptr) return;
    kernels().multiply({.a = a,
                        .a_stride = a_stride,
                        .b = slopes.data,
                        .b_stride = slopes.stride,
                        .c = gradient + offset,
                        .c_stride = layer.stride(),
                        .rows = inputs,
                        .columns = layer.outputs,
                        .depth = depth,
                        .transpose_a = true,
                        .finish = Finish::add});
  };
  const auto carry_back = [&](Rows slopes, int count, const Layer& layer, Rows out) {
    kernels().multiply({.a = slopes.data,
                        .a_stride = slopes.stride,
                        .b = &critic_->weights.transposed()[layer.transposed_offset],
                        .b_stride = padded(layer.inputs),
                        .c = out.data,
                        .c_stride = out.stride,
                        .rows = count,
                        .columns = layer.inputs,
                        .depth = layer.outputs});
  };

  const Layer& last = critic_->network.layers.back();
  for (int i = 0; i < count_; ++i) output_[i][0] = shares[i];
  add_gradient(inputs_.back()[count_], Critic::k_width, last.inputs, output_.from(0), count_, last,
               last.offset);
  std::fill_n(slopes_[0], rows * slopes_.stride(), 0.F);
  carry_back(output_.from(0), count_, last, slopes_.from(count_));

  for (int l = k_hidden_layers - 1; l >= 0; --l) {
    static constexpr float k_one = 1;
    const Layer& layer = critic_->network.layers[l];
    kernels().tanh_jet_slopes(sums_[l][0], inputs_[l + 1][0], slopes_[0], count_ * layer.stride(),
                              dimension_);
    add_gradient(inputs_[l][0], inputs_[l].stride(), layer.inputs, slopes_.from(0), rows, layer,
                 layer.offset);
    add_gradient(&k_one, 0, 1, slopes_.from(0), count_, layer, layer.bias_offset());
    if (l > 0) {
      carry_back(slopes_.from(0), rows, layer, next_slopes_.from(0));
      std::swap(slopes_, next_slopes_);
    } else if (gradient == nullptr) {
      carry_back(slopes_.from(count_), rows - count_, layer, input_slopes_.from(count_));
    }
  }
}

void Generator::backward(const float* shares, float* gradient) { propagate(shares, gradient); }

Rows Generator::backward_to_sde(const float* shares, float* log_sigma_slopes) {
  propagate(shares, nullptr);
  for (int k = 0; k < dimension_; ++k) {
    for (int row = (2 + k) * count_; row < (3 + k) * count_; ++row) {
      log_sigma_slopes[k] += input_slopes_[row][k] * inputs_.front()[row][k];
    }
  }
  apply_gain(input_slopes_.from(count_), input_slopes_.from(0));
  return input_slopes_.from(0);
}

}  // namespace driftline
