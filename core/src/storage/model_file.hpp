#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/state.hpp"
#include "nn/network.hpp"

namespace driftline::storage {

struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};

// The contents of a model file or a checkpoint, always in the newest format. Every getter throws
// `bad_model` if the entry is absent, has another size, or is out of range.
struct ModelFile {
  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;

  [[nodiscard]] const std::string& text(const std::string& key) const;

  // Doubles are kept in the metadata, exactly, as JSON lists.
  void set_numbers(const std::string& key, std::span<const double> numbers);
  void set_number(const std::string& key, double number) { set_numbers(key, {&number, 1}); }
  [[nodiscard]] std::vector<double> numbers(const std::string& key) const;
  [[nodiscard]] std::vector<double> numbers(const std::string& key, std::size_t count) const;
  [[nodiscard]] double number(const std::string& key, double least, double most) const;

  [[nodiscard]] const std::vector<float>& weights(const std::string& name,
                                                  const std::vector<std::size_t>& shape) const;

  // Each layer is kept as "<name>.weight", outputs by inputs, and "<name>.bias".
  void store(const nn::Parameters& parameters);
  void restore(nn::Parameters& parameters) const;

  // Each variable is kept as "<prefix>.<name>". `like` gives the names and sizes to read back.
  void store(const std::string& prefix, const base::State& state);
  [[nodiscard]] base::State state_like(const std::string& prefix, base::State like) const;

  // One file can hold several parts, whose entries are kept as "<prefix>.<name>".
  void store(const std::string& prefix, const ModelFile& part);
  [[nodiscard]] ModelFile part(const std::string& prefix) const;
};

[[noreturn]] void refuse_model(const std::string& reason);

}  // namespace driftline::storage
