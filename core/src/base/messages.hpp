#pragma once

// A source that both words a message and throws it may include this in place of the two.
#include "base/errors.hpp"
#include "base/wording.hpp"
