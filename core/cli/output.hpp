#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "driftline/table.hpp"

namespace driftline::cli {

// A file that is replaced whole or not at all. The path "-" is standard output.
class Output {
 public:
  // Refuses at once if the file cannot be written or is one of the `inputs`.
  explicit Output(std::string path, const std::vector<std::string>& inputs = {});

  void write(std::string_view bytes) const;
  void write(const Table& table) const;

  [[nodiscard]] const std::string& path() const { return path_; }

  // A pipe, a device or an open descriptor is written to directly, and is never replaced.
  [[nodiscard]] bool is_stream() const { return target_.empty(); }

  // Whether one of the two would replace the other, or be mixed with it.
  [[nodiscard]] bool collides_with(const Output& other) const;

 private:
  using Sink = std::function<void(std::string_view)>;
  void write_pieces(const std::function<void(const Sink&)>& produce) const;

  std::string path_;
  std::filesystem::path target_;   // with links resolved
  std::optional<int> descriptor_;  // of a file that the shell has opened, such as /dev/fd/3
};

}  // namespace driftline::cli
