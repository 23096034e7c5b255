#include "table/label_index.hpp"

#include <algorithm>

namespace driftline::table {

std::uint32_t LabelIndex::add(std::string_view text) {
  if (!labels_.empty() && labels_[previous_] == text) return previous_;  // Ids come in runs.
  if (2 * labels_.size() >= slots_.size()) grow();
  const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
  for (std::size_t i = hash;; ++i) {
    Slot& slot = slots_[i & (slots_.size() - 1)];
    if (slot.label == 0) {
      labels_.emplace_back(text);
      slot = {hash, static_cast<std::uint32_t>(labels_.size())};
    } else if (slot.hash != hash || labels_[slot.label - 1] != text) {
      continue;
    }
    return previous_ = slot.label - 1;
  }
}

void LabelIndex::grow() {
  std::vector<Slot> larger(std::max<std::size_t>(256, 2 * slots_.size()));
  for (const Slot& slot : slots_) {
    if (slot.label == 0) continue;
    std::size_t i = slot.hash;
    while (larger[i & (larger.size() - 1)].label != 0) ++i;
    larger[i & (larger.size() - 1)] = slot;
  }
  slots_ = std::move(larger);
}

}  // namespace driftline::table
