#pragma once

#include "nn/kernels.hpp"
#include "nn/network.hpp"

namespace driftline::nn {

// These are the three products of a dense layer, over `count` rows. The first two are returned for
// the caller to finish and run.

// The outputs are the inputs times the weights, plus the bias.
[[nodiscard]] inline Product forward_product(const Parameters& parameters, const Layer& layer,
                                             Rows inputs, int count, Rows outputs) {
  const float* weights = parameters.values().data();
  return {.a = inputs.data,
          .a_stride = inputs.stride,
          .b = weights + layer.offset,
          .b_stride = layer.stride(),
          .c = outputs.data,
          .c_stride = outputs.stride,
          .rows = count,
          .columns = layer.outputs,
          .depth = layer.inputs,
          .bias = weights + layer.bias_offset()};
}

// Takes a loss's gradients in the outputs back to the inputs.
[[nodiscard]] inline Product backward_product(const Parameters& parameters, const Layer& layer,
                                              Rows grads, int count, Rows input_grads) {
  return {.a = grads.data,
          .a_stride = grads.stride,
          .b = parameters.transposed().data() + layer.transposed_offset,
          .b_stride = padded(layer.inputs),
          .c = input_grads.data,
          .c_stride = input_grads.stride,
          .rows = count,
          .columns = layer.inputs,
          .depth = layer.outputs};
}

// Adds to a gradient of all the parameters. Only the first `biased` rows went through the bias.
inline void add_gradient(const Layer& layer, Rows inputs, Rows grads, int count, int biased,
                         float* gradient) {
  Product product{.a = inputs.data,
                  .a_stride = inputs.stride,
                  .b = grads.data,
                  .b_stride = grads.stride,
                  .c = gradient + layer.offset,
                  .c_stride = layer.stride(),
                  .rows = layer.inputs,
                  .columns = layer.outputs,
                  .depth = count,
                  .transpose_a = true,
                  .finish = Finish::add};
  kernels().multiply(product);

  // The bias is the weight of an input that is 1 in every row.
  static constexpr float k_one = 1;
  product.a = &k_one;
  product.a_stride = 0;
  product.c = gradient + layer.bias_offset();
  product.rows = 1;
  product.depth = biased;
  kernels().multiply(product);
}

}  // namespace driftline::nn
