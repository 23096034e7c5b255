#pragma once

#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::cli {

// In paths, "-" is standard input or output.
[[nodiscard]] std::string shown_path(const std::string& path);

// All the bytes of a file.
class Input {
 public:
  explicit Input(const std::string& path);
  [[nodiscard]] std::string_view bytes() const { return {bytes_.get(), size_}; }

 private:
  // From realloc, which neither clears nor, for large blocks, copies.
  std::unique_ptr<char, void (*)(void*)> bytes_{nullptr, std::free};
  std::size_t size_ = 0;
};

// A file that is replaced whole or not at all.
class Output {
 public:
  // Refuses at once if the file cannot be written or is one of the `inputs`.
  explicit Output(std::string path, const std::vector<std::string>& inputs = {});

  void write(std::string_view bytes) const;
  void write(const Table& table) const;

  [[nodiscard]] const std::string& path() const { return path_; }

  // Whether it is a pipe or a device, which is written to directly.
  [[nodiscard]] bool is_stream() const { return target_.empty(); }

 private:
  using Sink = std::function<void(std::string_view)>;
  void write_pieces(const std::function<void(const Sink&)>& produce) const;

  std::string path_;
  std::filesystem::path target_;  // with links resolved
};

}  // namespace driftline::cli
