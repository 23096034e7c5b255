// Numbers as text. Most of the time to write a table is spent here.

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <utility>

#include "table/numbers.hpp"

namespace driftline::table {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<double, 16> k_powers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                             1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

// The eight digits of a number below 10^8, one a byte, with the first in the lowest. Each line
// halves all the groups of digits at once, dividing by a multiplication and a shift.
std::uint64_t eight_digits(std::uint32_t number) {
  const std::uint64_t fours = number / 10000 | std::uint64_t{number % 10000} << 32;
  const std::uint64_t hundreds = (fours * 10486 >> 20) & 0x7f'0000007f;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
  const std::uint64_t tens = (twos * 103 >> 10) & 0x000f'000f'000f'000f;
  return tens | (twos - 10 * tens) << 8;
}

// Measurements and forecasts are short decimals, which need no search for the shortest digits:
// among those of up to 15 digits, at most one reads back as a given double. Null if none does.
char* write_short(char* out, double size) {
  int whole = 1;  // This counts the digits before the point.
  while (size >= k_powers[whole]) ++whole;
  const double scale = k_powers[15 - whole];
  // NOLINTNEXTLINE(bugprone-incorrect-roundings): the result is checked
  const auto number = static_cast<std::int64_t>(size * scale + 0.5);
  if (static_cast<double>(number) / scale != size) return nullptr;

  const std::uint64_t high = eight_digits(number / 10'000'000);
  const std::uint64_t low = eight_digits(number % 10'000'000 * 10);
  const int digits = low != 0 ? 16 - std::countl_zero(low) / 8 : 8 - std::countl_zero(high) / 8;
  constexpr std::uint64_t k_zeros = 0x3030'3030'3030'3030;
  const std::array<std::uint64_t, 2> text = {high + k_zeros, low + k_zeros};
  std::memcpy(out + 1, text.data(), sizeof text);
  out[0] = '.';
  for (int i = 0; i < whole; ++i) std::swap(out[i], out[i + 1]);
  return out + (digits <= whole ? whole : digits + 1);
}

}  // namespace

char* write_number(char* out, double value) {
  const double size = std::abs(value);
  // Smaller numbers may be shorter with an exponent.
  if ((size >= 1e-3 && size < 1e15) || size == 0) {
    *out = '-';
    if (char* stop = write_short(out + (value < 0 ? 1 : 0), size)) return stop;
  } else if (size >= 1e15 && size < 1e18 && size == std::floor(size)) {
    // Such a number is an id or a time, and is not written as 1e+15.
    return std::to_chars(out, out + k_number_size, static_cast<std::int64_t>(value)).ptr;
  }
  return std::to_chars(out, out + k_number_size, value).ptr;
}

std::string number_text(double value) {
  std::array<char, k_number_size> text{};
  return {text.data(), write_number(text.data(), value)};
}

}  // namespace driftline::table
