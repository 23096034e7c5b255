#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace driftline::table {

// Numbers each distinct text in the order of first sight.
class LabelIndex {
 public:
  std::uint32_t add(std::string_view text);
  [[nodiscard]] std::vector<std::string> take() { return std::move(labels_); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t label = 0;  // Labels count from 1, so that 0 is a free slot.
  };
  void grow();

  std::vector<std::string> labels_;
  std::vector<Slot> slots_;
  std::uint32_t previous_ = 0;
};

}  // namespace driftline::table
