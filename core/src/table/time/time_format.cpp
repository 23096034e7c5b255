#include "table/time/time_format.hpp"

#include <date/date.h>

#include <sstream>

#include "base/text.hpp"

namespace driftline::table {
namespace {

// Gives the letters that follow a % in the format.
std::string codes_of(std::string_view format) {
  std::string codes;
  for (std::size_t i = 0; i + 1 < format.size(); ++i) {
    if (format[i] == '%') codes += format[++i];
  }
  return codes;
}

// Forecasts are written in the format itself where the writer knows its codes, and it is whole.
std::string pattern_for(const std::string& format, const Stamp& stamp) {
  const std::string codes = codes_of(format);
  const auto has = [&](const char* any) { return codes.find_first_of(any) != std::string::npos; };
  if (codes.find_first_not_of("YymbBdHIpMSz") == std::string::npos &&
      (stamp.has_date ? has("Yy") : has("HI") && !has("mbBd"))) {
    return format;
  }
  return !stamp.has_date ? "%H:%M:%S" : stamp.has_clock ? "%Y-%m-%d %H:%M" : "%Y-%m-%d";
}

}  // namespace

std::optional<Stamp> parse_formatted(std::string_view text, const std::string& format) {
  std::string cell(base::trimmed(text));
  std::ranges::replace(cell, k_cell_break, ' ');
  const std::string codes = codes_of(format);
  if (format.size() == 2 * codes.size() && base::leading_digits(cell) == cell.size()) {
    const std::size_t width = format.size() + (base::has(codes, 'Y') ? 2 : 0);
    if (!cell.empty() && cell.size() < width && !base::has(codes, 'Y')) {
      cell.insert(0, width - cell.size(), '0');
    }
  }
  // The library gives a date only when it is whole, so the parts that the format lacks are added.
  const auto lacks = [&](const char* any) { return codes.find_first_of(any) == std::string::npos; };
  const bool has_date = !lacks("YyGgFDxcmbBhdej");
  std::string whole = format;
  const auto supply = [&](const char* given, const char* code, const char* value) {
    if (!has_date || !lacks(given)) return;
    (whole += '|') += code;
    (cell += '|') += value;
  };
  supply("YyGgFDxc", "%Y", "2000");  // This is a leap year, so it has every day.
  supply("mbBhFDxcjUVW", "%m", "1");
  supply("deFDxcjUVW", "%d", "1");
  if (!lacks("UVW")) supply("uwaA", "%u", "1");

  // One stream serves every cell, since making one costs more than the parsing.
  thread_local std::istringstream stream;
  stream.clear();
  stream.str(cell);
  date::fields<std::chrono::microseconds> fields;
  std::chrono::minutes offset = std::chrono::minutes::min();
  date::from_stream(stream, whole.c_str(), fields, static_cast<std::string*>(nullptr), &offset);
  if (stream.fail() || stream.rdbuf()->in_avail() > 0 ||
      (has_date ? !fields.ymd.ok() : !fields.has_tod)) {
    return {};
  }

  Stamp stamp{.has_date = has_date, .has_clock = fields.has_tod};
  if (has_date) stamp.set_day(date::sys_days(fields.ymd).time_since_epoch().count());
  if (fields.has_tod) stamp.clock = std::chrono::duration<double>(fields.tod.to_duration()).count();
  if (offset != std::chrono::minutes::min()) stamp.offset = 60 * static_cast<int>(offset.count());
  stamp.pattern = pattern_for(format, stamp);
  return stamp;
}

std::optional<Stamp> read_stamp(std::string_view text, const std::string& format) {
  if (format.empty()) return parse_stamp(text);
  if (auto stamp = parse_formatted(text, format)) return stamp;
  auto stamp = parse_stamp(text);
  const bool doubtful = stamp && (stamp->order_open || base::leading_digits(text) == text.size());
  return doubtful ? std::nullopt : stamp;
}

}  // namespace driftline::table
