#include "nn/tape.hpp"

#include <algorithm>

#include "nn/dense.hpp"

namespace driftline::nn {
namespace {

// This many rows pay for reading and writing the gradient, and still fit the L1 cache.
constexpr int k_rows_a_flush = 128;

}  // namespace

Tape::Tape(const Network& network, const Parameters& parameters)
    : layers_(network.layers), parameters_(parameters) {
  for (const Layer& layer : layers_) {
    activations_.emplace_back(layer.inputs);
    grads_.emplace_back(layer.outputs);
  }
  if (network.empty()) return;
  output_ = Matrix(network.outputs());
  input_grad_ = Matrix(network.inputs());
}

void Tape::reset(float* gradient, float dropout, std::uint64_t seed) {
  gradient_ = gradient;
  keep_ = 1 - dropout;
  random_ = base::Random(seed);
  height_ = 0;
  unsettled_ = 0;
}

Rows Tape::push(int rows) {
  first_ = gradient_ != nullptr ? height_ : 0;
  rows_ = rows;
  height_ = first_ + rows;
  for (Matrix& activations : activations_) activations.grow(height_);
  output_.grow(rows);
  return input();
}

Rows Tape::forward() {
  const Kernels& kernel = kernels();
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const bool hidden = i + 1 < layers_.size();
    const Rows out = hidden ? activations_[i + 1].from(first_) : output_.from(0);
    Product product =
        forward_product(parameters_, layers_[i], activations_[i].from(first_), rows_, out);
    if (hidden) product.finish = Finish::tanh;
    kernel.multiply(product);
    if (hidden && keep_ < 1) {
      kernel.drop(out.data, rows_ * out.stride, keep_, static_cast<std::uint32_t>(random_.bits()));
    }
  }
  return output_.from(0);
}

Rows Tape::pop(int rows) {
  // Flushing by count, not by the room that earlier work left, keeps the order of sums fixed.
  if (unsettled_ + rows > k_rows_a_flush) flush();
  if (unsettled_ == 0) {
    room_ = std::max(rows, k_rows_a_flush);
    for (Matrix& grads : grads_) grads.grow(room_);
    input_grad_.grow(room_);
  }
  unsettled_ += rows;
  height_ -= rows;
  first_ = height_;
  rows_ = rows;
  const Rows grad = grads_.back().from(room_ - unsettled_);
  std::fill_n(grad.data, rows * grad.stride, 0.F);
  return grad;
}

Rows Tape::backward(int columns, bool squashed) {
  const int row = room_ - unsettled_;
  for (std::size_t i = layers_.size(); i-- > (columns > 0 ? 0U : 1U);) {
    const Rows out = i > 0 ? grads_[i - 1].from(row) : input_grad_.from(0);
    Product product = backward_product(parameters_, layers_[i], grads_[i].from(row), rows_, out);
    product.activations = activations_[i][first_];
    if (i > 0 || squashed) product.finish = Finish::tanh_grad;
    if (i > 0) product.keep = keep_;
    if (i == 0) product.columns = columns;
    kernels().multiply(product);
  }
  return input_grad_.from(0);
}

void Tape::flush() {
  if (unsettled_ == 0) return;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    add_gradient(layers_[i], activations_[i].from(height_), grads_[i].from(room_ - unsettled_),
                 unsettled_, unsettled_, gradient_);
  }
  unsettled_ = 0;
}

}  // namespace driftline::nn
