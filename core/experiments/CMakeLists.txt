# The papers' experiments are no part of the library, but their baselines borrow its kernels.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(driftline_experiments STATIC ${sources})
target_include_directories(driftline_experiments PUBLIC ..)
target_link_libraries(driftline_experiments PUBLIC driftline::driftline PRIVATE driftline_internals)
