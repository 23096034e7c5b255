#include "table/roles/codes.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

// Each side may have this many, as in -999, -888 and -777.
constexpr int k_most_codes = 3;
constexpr std::size_t k_enough_values = 8;  // This many distinct values show what is usual.

// Says whether a value is all nines, such as -99, 9999 or -999.9.
bool is_nines(double value) {
  return std::abs(value) >= 99 && number_text(value).find_first_not_of("-9.") == std::string::npos;
}

// Says whether a person or a program might pick this number as a code.
bool is_round(double value) {
  const double size = std::abs(value);
  if (is_nines(value) || size >= 1e30 || size == 32767 || size == 32768 || size == 65535 ||
      size == 999.25) {
    return true;
  }
  if (size < 1 || size > 1e5 || size != std::floor(size)) return false;
  const std::string digits = number_text(size);
  return digits.find_last_not_of('0') < 2 ||
         digits.find_first_not_of(digits[0]) == std::string::npos;
}

// Looks at the low end of `side * value`.
std::optional<double> find_code(const Field& field, double side, bool nines_only,
                                const std::vector<double>& real,
                                const std::function<bool(Index)>& is_start) {
  const auto lowest_above = [&](double bound) {
    double lowest = HUGE_VAL;
    for (const double value : field.values) {
      if (side * value < lowest && side * value > bound) [[unlikely]] {
        lowest = side * value;
      }
    }
    return lowest;
  };
  std::optional<double> suspect;
  double edge = lowest_above(-HUGE_VAL);
  for (int peeled = 0; peeled < k_most_codes && std::isfinite(edge) && is_round(side * edge);
       ++peeled) {
    const double code = side * edge;
    const double next = lowest_above(edge);
    if (std::isinf(next)) break;
    double far_end = next;
    std::size_t count = 0;
    bool only_at_starts = true;  // A shared starting point may well be round and far out.
    std::vector<double> others;
    for (std::size_t i = 0; i < field.values.size(); ++i) {
      const double value = side * field.values[i];
      far_end = std::max(far_end, value);
      if (value == edge) {
        ++count;
        only_at_starts = only_at_starts && is_start(field.points[i]);
      } else if (value > edge && others.size() < k_enough_values && !base::has(others, value)) {
        others.push_back(value);
      }
    }
    const bool nines = is_nines(code);
    const bool recurs = nines ? count >= 2 : count >= 3 && !only_at_starts && !nines_only;
    if (!suspect && recurs && !base::has(real, code)) suspect = code;

    const double gap = next - edge;
    const double range = far_end - next;
    const bool alone_below_zero = side > 0 && code < 0 && next >= 0;
    const bool far_out =
        gap > 3 * range || (alone_below_zero && (nines || gap > (code <= -9 ? 0.1 : 0.5) * range));
    // A few values near 99 say little, but hardly anything real is 999 among far smaller values.
    const bool enough = others.size() == k_enough_values ||
                        (nines && (code < 0 || (code >= 999 && std::abs(next) < code / 4)));
    if (suspect && far_out && enough) return suspect;
    edge = next;
  }
  return {};
}

[[noreturn]] void refuse_code(const Field& field, double code) {
  const std::string text = number_text(code);
  base::refuse_table(base::in_quotes(field.name) + " is " + text + " in " +
                     base::counted(std::ranges::count(field.values, code), "row") +
                     ", far from its other values. Give `missing=" + text +
                     "` if that means not observed, or `real=" + text +
                     "` if it is a measurement.");
}

}  // namespace

void refuse_missing_codes(std::span<const Field> fields, const Placement& placement,
                          const Dataset& data, bool nines_only) {
  const auto is_start = [&](Index point) {
    const Index group = placement.group_of[point];
    return data.schema.kind == Kind::paths ? point == data.starts[group] : group == 0;
  };
  for (const Field& field : fields) {
    if (field.name == data.schema.doses || field.name == data.schema.infusion) continue;
    for (const double side : {1.0, -1.0}) {
      const auto code = find_code(field, side, nines_only, data.schema.real, is_start);
      if (code) refuse_code(field, *code);
    }
  }
}

}  // namespace driftline::table
