#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace driftline::base {

// Parses JSON, and leaves out whatever is nested deeper than anything that Driftline writes, since
// copying deep JSON would overflow the stack. Throws the library's exception on bad syntax.
[[nodiscard]] inline nlohmann::json parse_shallow(std::string_view text) {
  return nlohmann::json::parse(
      text, [](int depth, nlohmann::json::parse_event_t, nlohmann::json&) { return depth <= 4; });
}

}  // namespace driftline::base
