#include "storage/model_file.hpp"

#include <algorithm>
#include <cmath>

#include "base/json.hpp"
#include "driftline/error.hpp"
#include "nn/kernels.hpp"

namespace driftline::storage {
namespace {

using nlohmann::json;

const std::vector<float>& values_of(const ModelFile& file, const std::string& name,
                                    const std::vector<std::size_t>& shape) {
  const auto found = file.tensors.find(name);
  if (found == file.tensors.end() || found->second.shape != shape) {
    refuse_model("tensor " + name + " is absent or has the wrong shape");
  }
  return found->second.values;
}

}  // namespace

void refuse_model(const std::string& reason) {
  throw Error(ErrorCode::bad_model, "cannot use the model file: " + reason);
}

const std::string& ModelFile::text(const std::string& key) const {
  const auto found = metadata.find(key);
  if (found == metadata.end()) refuse_model("it is corrupted: its metadata lacks " + key);
  return found->second;
}

void ModelFile::set_numbers(const std::string& key, std::span<const double> numbers) {
  metadata[key] = json(std::vector(numbers.begin(), numbers.end())).dump();
}

std::vector<double> ModelFile::numbers(const std::string& key) const {
  try {
    return base::parse_shallow(text(key)).get<std::vector<double>>();
  } catch (const json::exception&) {
    refuse_model(key + " is not a list of numbers");
  }
}

std::vector<double> ModelFile::numbers(const std::string& key, std::size_t count) const {
  std::vector<double> list = numbers(key);
  if (list.size() != count) {
    refuse_model(key + " does not have " + std::to_string(count) + " numbers");
  }
  return list;
}

double ModelFile::number(const std::string& key, double least, double most) const {
  const double value = numbers(key, 1).front();
  if (value < least || value > most) refuse_model(key + " is out of range");
  return value;
}

const std::vector<float>& ModelFile::weights(const std::string& name,
                                             const std::vector<std::size_t>& shape) const {
  const std::vector<float>& values = values_of(*this, name, shape);
  if (!std::all_of(values.begin(), values.end(), [](float x) { return std::isfinite(x); })) {
    refuse_model("tensor " + name + " is not finite");
  }
  return values;
}

void ModelFile::store(const nn::Parameters& parameters) {
  for (const nn::Layer& layer : parameters.layers()) {
    const std::size_t inputs = layer.inputs;
    const std::size_t outputs = layer.outputs;
    Tensor weight{{outputs, inputs}, std::vector<float>(outputs * inputs)};
    nn::transpose(parameters.values().data() + layer.offset, layer.stride(), layer.inputs,
                  layer.outputs, weight.values.data(), layer.inputs);
    const float* bias = parameters.values().data() + layer.bias_offset();
    tensors[layer.name + ".weight"] = std::move(weight);
    tensors[layer.name + ".bias"] = {{outputs}, {bias, bias + outputs}};
  }
}

void ModelFile::restore(nn::Parameters& parameters) const {
  for (const nn::Layer& layer : parameters.layers()) {
    const std::size_t inputs = layer.inputs;
    const std::size_t outputs = layer.outputs;
    nn::transpose(weights(layer.name + ".weight", {outputs, inputs}).data(), layer.inputs,
                  layer.outputs, layer.inputs, parameters.values().data() + layer.offset,
                  layer.stride());
    std::copy_n(weights(layer.name + ".bias", {outputs}).data(), outputs,
                parameters.values().data() + layer.bias_offset());
  }
  parameters.refresh();
}

void ModelFile::store(const std::string& prefix, const base::State& state) {
  const std::string dotted = prefix + ".";
  for (const auto& [name, array] : state.arrays) tensors[dotted + name] = {{array.size()}, array};
  for (const auto& [name, value] : state.numbers) set_number(dotted + name, value);
}

base::State ModelFile::state_like(const std::string& prefix, base::State like) const {
  const std::string dotted = prefix + ".";
  for (auto& [name, array] : like.arrays) array = values_of(*this, dotted + name, {array.size()});
  for (auto& [name, value] : like.numbers) value = numbers(dotted + name, 1).front();
  return like;
}

void ModelFile::store(const std::string& prefix, const ModelFile& part) {
  const std::string dotted = prefix + ".";
  for (const auto& [key, value] : part.metadata) metadata[dotted + key] = value;
  for (const auto& [name, tensor] : part.tensors) tensors[dotted + name] = tensor;
}

ModelFile ModelFile::part(const std::string& prefix) const {
  const std::string dotted = prefix + ".";
  const auto select = [&](const auto& from, auto& to) {
    for (auto at = from.lower_bound(dotted); at != from.end() && at->first.starts_with(dotted);
         ++at) {
      to[at->first.substr(dotted.size())] = at->second;
    }
  };
  ModelFile part;
  select(metadata, part.metadata);
  select(tensors, part.tensors);
  return part;
}

}  // namespace driftline::storage
