#include "base/state.hpp"

#include <algorithm>

namespace driftline::base {

void StateViews::add(const std::string& prefix, const StateViews& part) {
  const std::string dotted = prefix + ".";
  for (const auto& [name, array] : part.arrays_) arrays_[dotted + name] = array;
  for (const auto& [name, number] : part.numbers_) numbers_[dotted + name] = number;
}

State StateViews::copy() const {
  State state;
  for (const auto& [name, array] : arrays_) state.arrays[name].assign(array.begin(), array.end());
  for (const auto& [name, number] : numbers_) {
    state.numbers[name] =
        std::visit([](auto* value) { return static_cast<double>(*value); }, number);
  }
  return state;
}

void StateViews::assign(const State& state) const {
  for (const auto& [name, array] : arrays_) std::ranges::copy(state.arrays.at(name), array.begin());
  for (const auto& [name, number] : numbers_) {
    const double saved = state.numbers.at(name);
    std::visit([saved]<class T>(T* value) { *value = static_cast<T>(saved); }, number);
  }
}

}  // namespace driftline::base
