#pragma once

#include <string>
#include <string_view>

#include "driftline/driftline.hpp"

// In paths, "-" is standard input. Every error names the file.
namespace driftline::cli {

[[nodiscard]] std::string shown_path(const std::string& path);

[[nodiscard]] std::string read_file(const std::string& path);

template <class Parse>
auto parse_file(const std::string& path, Parse parse) {
  const std::string bytes = read_file(path);
  try {
    return parse(std::string_view(bytes));
  } catch (const Error& error) {
    throw Error(error.code(), shown_path(path) + ": " + error.what());
  }
}

[[nodiscard]] bool is_model(std::string_view bytes);

[[nodiscard]] Table load_table(const std::string& path, const TableOptions& options);
[[nodiscard]] Model load_model(const std::string& path);

}  // namespace driftline::cli
