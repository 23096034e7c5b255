#include "nn/network.hpp"

#include <cmath>
#include <string>

#include "driftline/error.hpp"
#include "nn/kernels.hpp"

namespace driftline::nn {
namespace {

// Training keeps some twenty copies of the weights, which must fit WebAssembly's 2 GB.
constexpr double k_most_weights = 16e6;

}  // namespace

Network Parameters::add(const std::string& name, const std::vector<int>& sizes) {
  auto weights = static_cast<double>(values_.size());
  for (std::size_t i = 1; i < sizes.size(); ++i) weights += (sizes[i - 1] + 1.0) * padded(sizes[i]);
  if (weights > k_most_weights) {
    throw Error(ErrorCode::limit,
                "the model would have more than 16 million weights; use fewer columns, or lower "
                "width, depth, latent or signature");
  }
  Network network;
  for (std::size_t i = 1; i < sizes.size(); ++i) {
    const Layer layer{name + "." + std::to_string(i - 1), sizes[i - 1], sizes[i], values_.size(),
                      transposed_.size()};
    values_.resize(values_.size() + layer.size());
    transposed_.resize(transposed_.size() + std::size_t{1} * layer.outputs * padded(layer.inputs));
    layers_.push_back(layer);
    network.layers.push_back(layer);
  }
  return network;
}

void Parameters::initialise(const Network& network, base::Random& random, float last_scale) {
  for (const Layer& layer : network.layers) {
    const double scale = &layer == &network.layers.back() ? last_scale : 1;
    const double bound = scale * std::sqrt(6.0 / (layer.inputs + layer.outputs));
    const Rows weights{values_.data() + layer.offset, layer.stride()};
    for (int i = 0; i < layer.inputs; ++i) {
      for (int o = 0; o < layer.outputs; ++o) {
        weights[i][o] = static_cast<float>(bound * (2 * random.uniform() - 1));
      }
    }
    refresh(layer);
  }
}

void Parameters::refresh() {
  for (const Layer& layer : layers_) refresh(layer);
}

void Parameters::refresh(const Layer& layer) {
  transpose(values_.data() + layer.offset, layer.stride(), layer.inputs, layer.outputs,
            transposed_.data() + layer.transposed_offset, padded(layer.inputs));
}

std::size_t Parameters::count() const {
  std::size_t total = 0;
  for (const Layer& layer : layers_) total += (layer.inputs + std::size_t{1}) * layer.outputs;
  return total;
}

}  // namespace driftline::nn
