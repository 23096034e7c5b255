#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <sstream>
#include <string>
#include <vector>

#include "driftline/error.hpp"
#include "table/dataset/dataset.hpp"

namespace driftline::table {

inline constexpr double k_day = 86400;

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using Names = std::vector<std::string>;
using Numbers = std::vector<double>;

inline Dataset arranged(const std::string& text, const TableOptions& options = {}) {
  return arrange(read_csv(text, options), options);
}

// The rows as a model sees them.
inline std::string rows_of(const std::string& text, const TableOptions& options = {}) {
  return to_csv(to_table(arranged(text, options)));
}

// The message that refuses the action.
template <class Action>
std::string refusal_of(Action action, ErrorCode code = ErrorCode::bad_table) {
  try {
    static_cast<void>(action());
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    return error.what();
  }
  return "(accepted)";
}

inline std::string refusal(const std::string& text, const TableOptions& options = {}) {
  return refusal_of([&] { return arranged(text, options); });
}

// A header and `count` lines.
template <class Line>
std::string lines(std::string text, int count, Line line) {
  for (int i = 0; i < count; ++i) (text += '\n') += line(i);
  return text;
}

template <class... Cells>
std::string cells(const Cells&... values) {
  std::ostringstream line;
  ((line << values << ','), ...);
  return line.str().substr(0, line.str().size() - 1);
}

// Repeatable noise between 0 and 1.
inline double noise(int i) { return std::fmod(std::abs(std::sin(i + 1.0)) * 43758.5453, 1.0); }

}  // namespace driftline::table
