#include "net/tape.hpp"

#include <algorithm>

#include "net/kernels.hpp"

namespace driftline {
namespace {

// Enough rows to pay for reading and writing the gradient, and few enough to stay in the L1 cache.
constexpr int k_rows_a_flush = 128;

}  // namespace

Tape::Tape(const Network& network, const Parameters& parameters)
    : layers_(network.layers), parameters_(parameters) {
  for (const Layer& layer : layers_) {
    activations_.emplace_back(layer.inputs);
    slopes_.emplace_back(layer.outputs);
  }
  if (network.empty()) return;
  output_ = Matrix(network.outputs());
  input_slope_ = Matrix(network.inputs());
}

void Tape::reset(float* gradient, float dropout, std::uint64_t seed) {
  gradient_ = gradient;
  keep_ = 1 - dropout;
  random_ = Random(seed);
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
  const float* weights = parameters_.values().data();
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    const bool hidden = i + 1 < layers_.size();
    const Rows out = hidden ? activations_[i + 1].from(first_) : output_.from(0);
    kernel.multiply({.a = activations_[i][first_],
                     .a_stride = activations_[i].stride(),
                     .b = weights + layer.offset,
                     .b_stride = layer.stride(),
                     .c = out.data,
                     .c_stride = out.stride,
                     .rows = rows_,
                     .columns = layer.outputs,
                     .depth = layer.inputs,
                     .finish = hidden ? Finish::tanh : Finish::store,
                     .bias = weights + layer.bias_offset()});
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
    for (Matrix& slopes : slopes_) slopes.grow(room_);
    input_slope_.grow(room_);
  }
  unsettled_ += rows;
  height_ -= rows;
  first_ = height_;
  rows_ = rows;
  const Rows slope = slopes_.back().from(room_ - unsettled_);
  std::fill_n(slope.data, rows * slope.stride, 0.F);
  return slope;
}

Rows Tape::backward(int columns, bool squashed) {
  const int row = room_ - unsettled_;
  for (std::size_t i = layers_.size(); i-- > (columns > 0 ? 0U : 1U);) {
    const Layer& layer = layers_[i];
    const Rows out = i > 0 ? slopes_[i - 1].from(row) : input_slope_.from(0);
    kernels().multiply({.a = slopes_[i][row],
                        .a_stride = slopes_[i].stride(),
                        .b = parameters_.transposed().data() + layer.transposed_offset,
                        .b_stride = padded(layer.inputs),
                        .c = out.data,
                        .c_stride = out.stride,
                        .rows = rows_,
                        .columns = i > 0 ? layer.inputs : columns,
                        .depth = layer.outputs,
                        .finish = i > 0 || squashed ? Finish::tanh_slope : Finish::store,
                        .activations = activations_[i][first_],
                        .keep = i > 0 ? keep_ : 1});
  }
  return input_slope_.from(0);
}

void Tape::flush() {
  if (unsettled_ == 0) return;
  for (std::size_t i = 0; i < layers_.size(); ++i) {
    const Layer& layer = layers_[i];
    Product product{.a = activations_[i][height_],
                    .a_stride = activations_[i].stride(),
                    .b = slopes_[i][room_ - unsettled_],
                    .b_stride = slopes_[i].stride(),
                    .c = gradient_ + layer.offset,
                    .c_stride = layer.stride(),
                    .rows = layer.inputs,
                    .columns = layer.outputs,
                    .depth = unsettled_,
                    .transpose_a = true,
                    .finish = Finish::add};
    kernels().multiply(product);

    // The bias is the weight of an input that is 1 in every row.
    static constexpr float k_one = 1;
    product.a = &k_one;
    product.a_stride = 0;
    product.c = gradient_ + layer.bias_offset();
    product.rows = 1;
    kernels().multiply(product);
  }
  unsettled_ = 0;
}

}  // namespace driftline
