#pragma once

#include <gtest/gtest.h>

#include <string>

#include "driftline/error.hpp"

namespace driftline {

template <class Action>
void expect_error(ErrorCode code, const std::string& words, Action action) {
  try {
    (void)action();
    ADD_FAILURE() << "expected an error about: " << words;
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), code) << error.what();
    EXPECT_NE(std::string(error.what()).find(words), std::string::npos) << error.what();
  }
}

}  // namespace driftline
