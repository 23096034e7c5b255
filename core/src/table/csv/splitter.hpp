#pragma once

#include <string>
#include <string_view>

namespace driftline::table {

// Splits RFC 4180 text into cells. Lines end in LF, CR or both, blanks around a cell do not count,
// and a space as the separator stands for any run of blanks.
class Splitter {
 public:
  // With `hashed_ids`, a line such as "# 7,0,1.5" is a record too if it has the right width.
  Splitter(std::string_view text, std::size_t start, char separator, bool hashed_ids = false)
      : begin_(text.data()),
        at_(begin_ + start),
        end_(begin_ + text.size()),
        separator_(separator),
        hashed_ids_(hashed_ids) {}

  // Starts a record right here, even on a line that would be passed over.
  void start_record() { in_record_ = true; }

  // Moves past empty rows, comments and code fences to the next record. False at the end of the
  // text. A line such as "#7,0,1.5" is a record if it has `width` cells.
  bool next_record(std::size_t width);

  // Gives the next cell of the record. The view lasts until the next call.
  std::string_view cell();

  // For a caller that has read the cell's text itself, from `at()` up to `stop`: moves on if the
  // cell does end there.
  bool end_cell(const char* stop) {
    if (stop != end_ && *stop == separator_ && separator_ != ' ') {
      at_ = stop + 1;
      return true;
    }
    if (stop != end_ && *stop == '\n') {
      at_ = stop + 1;
      in_record_ = false;
      return true;
    }
    return end_padded_cell(stop);
  }

  [[nodiscard]] bool in_record() const { return in_record_; }
  [[nodiscard]] bool quote_left_open() const { return quote_left_open_; }
  [[nodiscard]] const char* at() const { return at_; }
  [[nodiscard]] const char* end() const { return end_; }
  [[nodiscard]] std::size_t offset() const { return at_ - begin_; }

  // Gives the line of the current record. It counts from the top, so it is for messages only.
  [[nodiscard]] std::size_t line() const;

 private:
  [[nodiscard]] bool is_blank(char c) const {
    return c == ' ' || (c == '\t' && separator_ != '\t');
  }
  [[nodiscard]] bool is_passed_over(std::string_view line, std::size_t width) const;
  bool end_padded_cell(const char* stop);
  bool quoted_cell(std::string_view& text);
  bool escaped_cell(std::string_view& text);

  const char* begin_;
  const char* at_;
  const char* end_;
  const char* record_ = begin_;
  char separator_;
  bool hashed_ids_;
  bool in_record_ = false;
  bool quote_left_open_ = false;
  std::string unescaped_;
};

}  // namespace driftline::table
