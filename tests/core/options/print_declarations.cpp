// Prints the core's declaration of its options, which the package's types are checked against.
#include <cstdio>

#include "driftline/requests.hpp"

int main() { return std::puts(driftline::declared_options().c_str()) < 0 ? 1 : 0; }
