// libc++'s `to_chars` brings 105 kB of tables, which gzip cannot shrink, only to write whole
// numbers above 2^53 in full. The linker's --wrap sends those rare numbers to `snprintf`, which is
// as exact.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <cstdio>

// NOLINTNEXTLINE(bugprone-reserved-identifier): the linker dictates the name
extern "C" std::to_chars_result __wrap__ZNSt3__220__d2fixed_buffered_nEPcS0_dj(
    char* first, char* last, double value, std::uint32_t precision) {
  std::array<char, 512> text{};
  const int size =
      std::snprintf(text.data(), text.size(), "%.*f", static_cast<int>(precision), value);
  if (size >= std::ssize(text) || size > last - first) return {last, std::errc::value_too_large};
  return {std::copy_n(text.data(), size, first), std::errc{}};
}
