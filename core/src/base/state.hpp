#pragma once

#include <map>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace driftline::base {

// A copy of some variables' values, by name. A double holds every int and bool exactly.
struct State {
  std::map<std::string, std::vector<float>> arrays;
  std::map<std::string, double> numbers;

  bool operator==(const State&) const = default;
};

// Named references to variables, through which they are copied and overwritten together. The
// variables must stay in place for as long as this is used.
class StateViews {
 public:
  void add(const std::string& name, std::span<float> array) { arrays_[name] = array; }
  void add(const std::string& name, int& number) { numbers_[name] = &number; }
  void add(const std::string& name, bool& flag) { numbers_[name] = &flag; }
  void add(const std::string& name, float& number) { numbers_[name] = &number; }
  void add(const std::string& name, double& number) { numbers_[name] = &number; }

  // Adds all of `part`, named "<prefix>.<name>".
  void add(const std::string& prefix, const StateViews& part);

  [[nodiscard]] State copy() const;

  // `state` must have each of these names, and arrays of the same sizes.
  void assign(const State& state) const;

 private:
  std::map<std::string, std::span<float>> arrays_;
  std::map<std::string, std::variant<int*, bool*, float*, double*>> numbers_;
};

}  // namespace driftline::base
