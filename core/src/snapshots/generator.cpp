#include "snapshots/generator.hpp"

#include <algorithm>

#include "net/dense.hpp"
#include "snapshots/row_loops.hpp"

namespace driftline {

Generator::Generator(int dimension)
    : dimension_(dimension), capacity_(std::max(6, 96 / (dimension + 2) / 6 * 6)) {
  const int rows = capacity_ * (dimension + 2);
  slopes_ = next_slopes_ = Matrix(Critic::k_width, rows);
  input_slopes_ = Matrix(dimension, rows);
  sums_.assign(Critic::k_hidden_layers, slopes_);
  inputs_.assign(Critic::k_hidden_layers + 1, slopes_);
  inputs_.front() = input_slopes_;
  output_ = Matrix(1, capacity_);
}

void Generator::apply_gain(Rows from, Rows to) const {
  for_quads(count_, dimension_, [&](int row, int k) {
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

  // The bias moves a unit's value, and none of its derivatives.
  const auto derive = [&](int l, int rows, Rows out) {
    Product product = forward_product(critic.weights, critic.network.layers[l],
                                      inputs_[l].from(count), rows, out);
    product.bias = nullptr;
    kernels().multiply(product);
  };
  for (int l = 0; l < Critic::k_hidden_layers; ++l) {
    const Layer& layer = critic.network.layers[l];
    derive(l, count * (dimension_ + 1), sums_[l].from(count));
    Product values =
        forward_product(critic.weights, layer, inputs_[l].from(0), count, inputs_[l + 1].from(0));
    values.finish = Finish::tanh;
    kernels().multiply(values);
    kernels().tanh_jet(sums_[l][0], inputs_[l + 1][0], count * layer.stride(), dimension_);
  }
  derive(Critic::k_hidden_layers, count, output_.from(0));
  return output_.from(0);
}

void Generator::backward(const float* shares, float* gradient) {
  const int rows = count_ * (dimension_ + 2);
  const auto carry_back = [&](Rows slopes, int count, const Layer& layer, Rows out) {
    kernels().multiply(backward_product(critic_->weights, layer, slopes, count, out));
  };

  const Layer& last = critic_->network.layers.back();
  for (int i = 0; i < count_; ++i) output_[i][0] = shares[i];
  if (gradient != nullptr) {
    add_gradient(last, inputs_.back().from(count_), output_.from(0), count_, 0, gradient);
  }
  slopes_.zeros(rows);
  carry_back(output_.from(0), count_, last, slopes_.from(count_));

  for (int l = Critic::k_hidden_layers - 1; l >= 0; --l) {
    const Layer& layer = critic_->network.layers[l];
    kernels().tanh_jet_slopes(sums_[l][0], inputs_[l + 1][0], slopes_[0], count_ * layer.stride(),
                              dimension_);
    if (gradient != nullptr) {
      add_gradient(layer, inputs_[l].from(0), slopes_.from(0), rows, count_, gradient);
    }
    if (l > 0) {
      carry_back(slopes_.from(0), rows, layer, next_slopes_.from(0));
      std::swap(slopes_, next_slopes_);
    } else if (gradient == nullptr) {
      carry_back(slopes_.from(count_), rows - count_, layer, input_slopes_.from(count_));
    }
  }
}

Rows Generator::backward_to_sde(const float* shares, float* log_sigma_slopes) {
  backward(shares, nullptr);
  for (int k = 0; k < dimension_; ++k) {
    for (int row = (2 + k) * count_; row < (3 + k) * count_; ++row) {
      log_sigma_slopes[k] += input_slopes_[row][k] * inputs_.front()[row][k];
    }
  }
  apply_gain(input_slopes_.from(count_), input_slopes_.from(0));
  return input_slopes_.from(0);
}

}  // namespace driftline
