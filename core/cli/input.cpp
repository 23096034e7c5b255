#include "input.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <system_error>

namespace driftline::cli {

std::string shown_path(const std::string& path) { return path == "-" ? "standard input" : path; }

std::string read_file(const std::string& path) {
  const auto within_limit = [&](std::uintmax_t size) {
    if (size <= k_max_csv_bytes) return size;
    throw Error(ErrorCode::limit, shown_path(path) + " is larger than the limit of " +
                                      std::to_string(k_max_csv_bytes) + " bytes");
  };
  const bool standard = path == "-";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      standard ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
  std::FILE* const file = standard ? stdin : opened.get();
  std::string bytes;
  if (opened && std::filesystem::is_regular_file(path)) {
    bytes.reserve(within_limit(std::filesystem::file_size(path)));
  }
  for (std::array<char, 1 << 16> piece{}; file != nullptr && std::ferror(file) == 0;) {
    if (std::feof(file) != 0) return bytes;
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
    within_limit(bytes.size());
  }
  const int code = errno;
  throw std::system_error(code, std::generic_category(), "cannot read " + shown_path(path));
}

// A safetensors file starts with the size of its header, in eight bytes, and then that header.
bool is_model(std::string_view bytes) {
  return bytes.size() > 8 && bytes[7] == '\0' && bytes[8] == '{';
}

Table load_table(const std::string& path, const TableOptions& options) {
  return parse_file(path, [&](std::string_view bytes) {
    if (is_model(bytes)) throw Error(ErrorCode::bad_table, "this is a model file, not a table");
    return read_csv(bytes, options);
  });
}

Model load_model(const std::string& path) { return parse_file(path, Model::load); }

}  // namespace driftline::cli
