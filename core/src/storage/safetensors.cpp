#include "storage/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/json.hpp"
#include "storage/checksum.hpp"
#include "storage/upgrade.hpp"

namespace driftline::storage {
namespace {

using nlohmann::json;

static_assert(std::endian::native == std::endian::little, "safetensors is little-endian");

constexpr std::size_t k_length_bytes = sizeof(std::uint64_t);

std::string checksum(const ModelFile& file, int version) {
  Checksum sum;
  if (checksum_covers_version(version)) sum.add(std::to_string(version));
  for (const auto& [key, value] : file.metadata) {
    sum.add(key);
    sum.add(value);
  }
  for (const auto& [name, tensor] : file.tensors) {
    sum.add(name);
    sum.add(tensor.values);
  }
  return sum.text();
}

int read_version(const ModelFile& file) {
  if (!file.metadata.contains("format") || file.text("format") != "driftline") {
    refuse_model("it is a safetensors file, but not one of Driftline's");
  }
  const std::string& version = file.text("format_version");
  for (int known = 1; known <= k_latest_version; ++known) {
    if (version == std::to_string(known)) return known;
  }
  refuse_model("it has format version " + version +
               ", from a newer release; this one reads up to " + std::to_string(k_latest_version));
}

// The JSON library would cast any number, however large or negative.
std::vector<std::size_t> read_sizes(const std::string& name, const json& list) {
  for (const json& size : list) {
    if (!size.is_number_unsigned() || size > SIZE_MAX) {
      refuse_model("tensor " + name + " is corrupted");
    }
  }
  return list.get<std::vector<std::size_t>>();
}

Tensor read_tensor(const std::string& name, const json& entry, std::string_view data) {
  const auto offsets = read_sizes(name, entry.at("data_offsets"));
  if (offsets.size() != 2) refuse_model("tensor " + name + " is corrupted");
  const std::size_t begin = offsets[0];
  const std::size_t end = offsets[1];
  if (end > data.size()) refuse_model("it is truncated within tensor " + name);
  Tensor tensor{.shape = read_sizes(name, entry.at("shape"))};
  double bytes = sizeof(float);
  for (const std::size_t side : tensor.shape) bytes *= static_cast<double>(side);
  if (entry.at("dtype") != "F32" || begin > end || bytes != static_cast<double>(end - begin)) {
    refuse_model("tensor " + name + " is corrupted");
  }
  tensor.values.resize((end - begin) / sizeof(float));
  std::copy_n(data.data() + begin, end - begin, reinterpret_cast<char*>(tensor.values.data()));
  return tensor;
}

}  // namespace

std::string write_model_file(const ModelFile& file) {
  json header;
  json& metadata = header["__metadata__"] = file.metadata;
  metadata["format"] = "driftline";
  metadata["format_version"] = std::to_string(k_latest_version);
  metadata["checksum"] = checksum(file, k_latest_version);
  std::string data;
  for (const auto& [name, tensor] : file.tensors) {
    const std::size_t begin = data.size();
    const auto* values = reinterpret_cast<const char*>(tensor.values.data());
    data.append(values, values + tensor.values.size() * sizeof(float));
    header[name] = {
        {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {begin, data.size()}}};
  }
  std::string text = header.dump();
  text.resize((text.size() + 7) / 8 * 8, ' ');  // A reader can then map the floats in place.
  const std::uint64_t length = text.size();
  return std::string(reinterpret_cast<const char*>(&length), k_length_bytes) + text + data;
}

ModelFile read_model_file(std::string_view bytes) {
  if (bytes.size() <= k_length_bytes) refuse_model("it is empty or truncated");
  if (bytes[k_length_bytes] != '{') refuse_model("it is not a safetensors file");
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), k_length_bytes);
  bytes.remove_prefix(k_length_bytes);
  if (length > bytes.size()) refuse_model("it is truncated within its header");
  const std::string_view data = bytes.substr(length);

  ModelFile file;
  int version = 0;
  try {
    json header = base::parse_shallow(bytes.substr(0, length));
    file.metadata = header.value("__metadata__", file.metadata);
    version = read_version(file);
    header.erase("__metadata__");
    std::size_t claimed = 0;
    for (const auto& [name, entry] : header.items()) {
      file.tensors[name] = read_tensor(name, entry, data);
      claimed += file.tensors[name].values.size() * sizeof(float);
      if (claimed > data.size()) refuse_model("it is corrupted: its tensors overlap");
    }
    if (claimed < data.size()) refuse_model("it is corrupted: it has bytes that no tensor owns");
  } catch (const json::exception&) {
    refuse_model("its header is corrupted");
  }
  const std::string expected = file.text("checksum");
  for (const char* key : {"format", "format_version", "checksum"}) file.metadata.erase(key);
  if (checksum(file, version) != expected) {
    refuse_model("it is corrupted: its checksum does not match");
  }
  upgrade(file, version);
  return file;
}

}  // namespace driftline::storage
