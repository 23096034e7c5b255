#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "nn/rows.hpp"

namespace driftline::nn {

// This says where a dense layer lies in its Parameters, and in any gradient: a padded row of
// weights for each input, then the bias as one more row.
struct Layer {
  std::string name;
  int inputs = 0;
  int outputs = 0;
  std::size_t offset = 0;
  std::size_t transposed_offset = 0;

  [[nodiscard]] std::ptrdiff_t stride() const { return padded(outputs); }
  [[nodiscard]] std::size_t size() const { return (inputs + 1) * stride(); }
  [[nodiscard]] std::size_t bias_offset() const { return offset + inputs * stride(); }
};

// A network is dense layers with tanh between them. It is only a shape, and holds no weights.
struct Network {
  std::vector<Layer> layers;

  [[nodiscard]] bool empty() const { return layers.empty(); }
  [[nodiscard]] int inputs() const { return layers.front().inputs; }
  [[nodiscard]] int outputs() const { return layers.back().outputs; }
};

// Holds the weights of some networks in one array, which one optimiser trains. Padding stays zero.
class Parameters {
 public:
  // Adds layers of zeros between these sizes, from the input to the output.
  Network add(const std::string& name, const std::vector<int>& sizes);

  // Draws Xavier-uniform weights, times `last_scale` in the last layer, and sets the biases to 0.
  void initialise(const Network& network, base::Random& random, float last_scale = 1);

  // The backward pass reads transposed copies: call this after changing `values`.
  void refresh();
  void refresh(const Layer& layer);

  [[nodiscard]] const std::vector<Layer>& layers() const { return layers_; }
  [[nodiscard]] Floats& values() { return values_; }
  [[nodiscard]] const Floats& values() const { return values_; }
  [[nodiscard]] const Floats& transposed() const { return transposed_; }

  // Counts the weights, without the padding.
  [[nodiscard]] std::size_t count() const;

 private:
  std::vector<Layer> layers_;
  Floats values_;
  Floats transposed_;
};

}  // namespace driftline::nn
