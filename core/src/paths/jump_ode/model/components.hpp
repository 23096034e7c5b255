#pragma once

#include <memory>
#include <vector>

#include "paths/jump_ode/model/flow.hpp"
#include "paths/jump_ode/model/jump.hpp"
#include "paths/jump_ode/model/readout.hpp"

namespace driftline::paths::jump_ode {

// This holds all that differs between the default architecture and the published one.
class Components {
 public:
  struct Traits {
    // The state starts with the forecast itself, and the rest of it is a memory that fades.
    bool state_holds_forecast;
    // The last layers start at this share of the usual size.
    float last_layer_scale;
  };

  // These are the layers of each network, from its input to its output. The readout may have none.
  struct Sizes {
    std::vector<int> field, jump, readout;
  };

  virtual ~Components() = default;

  [[nodiscard]] virtual Traits traits() const = 0;
  [[nodiscard]] virtual Sizes sizes(const Shape& shape) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Readout> readout(const JumpOde& model) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Flow> flow(const JumpOde& model,
                                                   Readout& readout) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Jump> jump(const JumpOde& model) const = 0;
};

[[nodiscard]] const Components& filter_components();
[[nodiscard]] const Components& published_components();

[[nodiscard]] inline const Components& components(const Shape& shape) {
  return shape.architecture == Architecture::published ? published_components()
                                                       : filter_components();
}

}  // namespace driftline::paths::jump_ode
