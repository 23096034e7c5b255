#pragma once

#include <string_view>

#include "driftline/error.hpp"
#include "driftline/model.hpp"
#include "driftline/options.hpp"
#include "driftline/reports.hpp"
#include "driftline/requests.hpp"
#include "driftline/systems.hpp"
#include "driftline/table.hpp"

namespace driftline {

[[nodiscard]] std::string_view version();

}  // namespace driftline
