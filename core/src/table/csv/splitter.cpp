#include "table/csv/splitter.hpp"

#include "base/text.hpp"
#include "table/numbers.hpp"

namespace driftline::table {
namespace {

bool ends_line(char c) { return c == '\n' || c == '\r'; }

}  // namespace

bool Splitter::next_record(std::size_t width) {
  while (at_ != end_) {
    if (!base::is_digit(*at_) && !base::is_letter(*at_) && *at_ != '-') {
      const char* stop = std::find_if(at_, end_, ends_line);
      if (is_passed_over({at_, stop}, width)) {
        at_ = std::find_if_not(stop, end_, ends_line);
        continue;
      }
    }
    record_ = at_;
    return in_record_ = true;
  }
  return false;
}

bool Splitter::is_passed_over(std::string_view line, std::size_t width) const {
  line = base::trimmed(line);
  if (line.starts_with('#')) {
    if (!hashed_ids_ && (line.starts_with("# ") || line.starts_with("##"))) return true;
    Splitter cells(line, 0, separator_);
    std::size_t count = 0;
    for (cells.in_record_ = true; cells.in_record_; ++count) cells.cell();
    return count != width || (width == 1 && !means_missing(line));
  }
  if (line.starts_with("```")) return true;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line.substr(i).starts_with("\"\"") && !line.substr(i + 2).starts_with('"')) {
      ++i;
    } else if (line[i] != separator_ && !is_blank(line[i]) && line[i] != '\x1a') {
      return false;
    }
  }
  return true;
}

std::string_view Splitter::cell() {
  while (at_ != end_ && is_blank(*at_)) ++at_;
  std::string_view text;
  if (at_ == end_ || *at_ != '"' || !quoted_cell(text)) {
    const char other = separator_ == ' ' ? '\t' : separator_;
    const char* stop = at_;
    while (stop != end_ && *stop != separator_ && *stop != other && !ends_line(*stop)) ++stop;
    text = base::trimmed({at_, stop});
    end_cell(stop);
  }
  if (text.starts_with('\'') && base::looks_like_formula(text)) text.remove_prefix(1);
  return text;
}

// R's write.table puts a backslash before a quote in a cell. Returns false if the cell does not end
// on its line when it is read so, as with "C:\data\" in RFC 4180.
bool Splitter::escaped_cell(std::string_view& text) {
  unescaped_.clear();
  const char* c = at_ + 1;
  for (; c != end_ && *c != '"' && !ends_line(*c); ++c) {
    if (*c == '\\' && end_ - c > 1 && c[1] == '"') ++c;
    unescaped_ += *c;
  }
  text = unescaped_;
  return c != end_ && *c == '"' && end_cell(c + 1);
}

// Returns false if the quote turns out to be part of a bare cell, as in: "big" one
bool Splitter::quoted_cell(std::string_view& text) {
  const char* first = at_ + 1;
  const char* close = std::find(first, end_, '"');
  if (close[-1] == '\\' && escaped_cell(text)) return true;
  bool doubled = false;
  while (end_ - close > 1 && close[1] == '"') {
    doubled = true;
    close = std::find(close + 2, end_, '"');
  }
  quote_left_open_ |= close == end_;
  if (close == end_ || !end_cell(close + 1)) return false;
  text = {first, close};
  if (doubled) {
    unescaped_.clear();
    for (const char* c = first; c < close; c += *c == '"' ? 2 : 1) unescaped_ += *c;
    text = unescaped_;
  }
  return true;
}

bool Splitter::end_padded_cell(const char* stop) {
  const char* next = stop;
  while (next != end_ && is_blank(*next)) ++next;
  if (next == end_ || ends_line(*next)) {
    at_ = std::find_if_not(next, end_, ends_line);
    in_record_ = false;
    return true;
  }
  if (separator_ == ' ' ? next == stop : *next != separator_) return false;
  at_ = separator_ == ' ' ? next : next + 1;
  return true;
}

std::size_t Splitter::line() const {
  std::size_t line = 1;
  for (const char* c = begin_; c != record_; ++c) {
    line += *c == '\n' || (*c == '\r' && c[1] != '\n');
  }
  return line;
}

}  // namespace driftline::table
