#include "snapshots/weak_form/generator.hpp"

#include <algorithm>

#include "nn/dense.hpp"
#include "sde/row_loops.hpp"

namespace driftline::snapshots {

Generator::Generator(int dimension)
    : dimension_(dimension), capacity_(std::max(6, 96 / (dimension + 2) / 6 * 6)) {
  const int rows = capacity_ * (dimension + 2);
  grads_ = next_grads_ = nn::Matrix(Critic::k_width, rows);
  input_grads_ = nn::Matrix(dimension, rows);
  sums_.assign(Critic::k_hidden_layers, grads_);
  inputs_.assign(Critic::k_hidden_layers + 1, grads_);
  inputs_.front() = input_grads_;
  output_ = nn::Matrix(1, capacity_);
}

void Generator::apply_gain(nn::Rows from, nn::Rows to) const {
  sde::for_float4s(count_, dimension_, [&](int row, int k) {
    nn::store(to[row] + k, nn::load(from[row] + k) * nn::load(&critic_->gain[k]));
  });
}

nn::Rows Generator::forward(const Critic& critic, nn::Rows points, nn::Rows drifts,
                            const float* sigma, int count) {
  critic_ = &critic;
  nn::Matrix& first = inputs_.front();
  if (count != count_) std::ranges::fill(first.values(), 0.F);
  count_ = count;
  critic.look(points, count, first.from(0));
  apply_gain(drifts, first.from(count));
  for (int k = 0; k < dimension_; ++k) {
    for (int i = 0; i < count; ++i) first[(2 + k) * count + i][k] = sigma[k] * critic.gain[k];
  }

  // The bias moves a unit's value, and none of its derivatives.
  const auto derive = [&](int l, int rows, nn::Rows out) {
    nn::Product product = nn::forward_product(critic.weights, critic.network.layers[l],
                                              inputs_[l].from(count), rows, out);
    product.bias = nullptr;
    nn::kernels().multiply(product);
  };
  for (int l = 0; l < Critic::k_hidden_layers; ++l) {
    const nn::Layer& layer = critic.network.layers[l];
    derive(l, count * (dimension_ + 1), sums_[l].from(count));
    nn::Product values = nn::forward_product(critic.weights, layer, inputs_[l].from(0), count,
                                             inputs_[l + 1].from(0));
    values.finish = nn::Finish::tanh;
    nn::kernels().multiply(values);
    nn::kernels().tanh_jet(sums_[l][0], inputs_[l + 1][0], count * layer.stride(), dimension_);
  }
  derive(Critic::k_hidden_layers, count, output_.from(0));
  return output_.from(0);
}

void Generator::backward(const float* shares, float* gradient) {
  const int rows = count_ * (dimension_ + 2);
  const auto carry_back = [&](nn::Rows grads, int count, const nn::Layer& layer, nn::Rows out) {
    nn::kernels().multiply(nn::backward_product(critic_->weights, layer, grads, count, out));
  };

  const nn::Layer& last = critic_->network.layers.back();
  for (int i = 0; i < count_; ++i) output_[i][0] = shares[i];
  if (gradient != nullptr) {
    nn::add_gradient(last, inputs_.back().from(count_), output_.from(0), count_, 0, gradient);
  }
  grads_.zeros(rows);
  carry_back(output_.from(0), count_, last, grads_.from(count_));

  for (int l = Critic::k_hidden_layers - 1; l >= 0; --l) {
    const nn::Layer& layer = critic_->network.layers[l];
    nn::kernels().tanh_jet_grads(sums_[l][0], inputs_[l + 1][0], grads_[0], count_ * layer.stride(),
                                 dimension_);
    if (gradient != nullptr) {
      nn::add_gradient(layer, inputs_[l].from(0), grads_.from(0), rows, count_, gradient);
    }
    if (l > 0) {
      carry_back(grads_.from(0), rows, layer, next_grads_.from(0));
      std::swap(grads_, next_grads_);
    } else if (gradient == nullptr) {
      carry_back(grads_.from(count_), rows - count_, layer, input_grads_.from(count_));
    }
  }
}

nn::Rows Generator::backward_to_sde(const float* shares, float* log_sigma_grads) {
  backward(shares, nullptr);
  for (int k = 0; k < dimension_; ++k) {
    for (int row = (2 + k) * count_; row < (3 + k) * count_; ++row) {
      log_sigma_grads[k] += input_grads_[row][k] * inputs_.front()[row][k];
    }
  }
  apply_gain(input_grads_.from(count_), input_grads_.from(0));
  return input_grads_.from(0);
}

}  // namespace driftline::snapshots
