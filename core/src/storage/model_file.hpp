#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "nn/network.hpp"

namespace driftline::storage {

struct Tensor {
  std::vector<std::size_t> shape;
  std::vector<float> values;
};

// The contents of a safetensors file. Whatever reads from it throws `bad_model` if the part is
// absent, has another size, or is not finite.
struct ModelFile {
  // The first format that can hold it, so that as many releases as possible open it.
  int version = 1;
  std::map<std::string, std::string> metadata;
  std::map<std::string, Tensor> tensors;

  [[nodiscard]] const std::string& text(const std::string& key) const;

  // Doubles are kept in the metadata, exactly, as JSON lists.
  void set_numbers(const std::string& key, std::span<const double> numbers);
  void set_number(const std::string& key, double number) { set_numbers(key, {&number, 1}); }
  [[nodiscard]] std::vector<double> numbers(const std::string& key, std::size_t count) const;
  [[nodiscard]] double number(const std::string& key, double least, double most) const;

  // Each layer as "<name>.weight", outputs by inputs, and "<name>.bias".
  void store(const nn::Parameters& parameters);
  void restore(nn::Parameters& parameters) const;
};

// Writing adds the format version and a checksum, and reading checks both.
[[nodiscard]] std::string write_model_file(const ModelFile& file);
[[nodiscard]] ModelFile read_model_file(std::string_view bytes);

[[noreturn]] void refuse_model(const std::string& reason);

}  // namespace driftline::storage
