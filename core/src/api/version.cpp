#include "driftline/driftline.hpp"

namespace driftline {

std::string_view version() { return DRIFTLINE_VERSION; }

}  // namespace driftline
