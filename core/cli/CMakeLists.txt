# The experiments' baselines are no part of the product, but borrow its kernels and distances.
file(GLOB baselines CONFIGURE_DEPENDS experiments/baselines/*.cpp)
add_library(driftline_baselines STATIC ${baselines})
target_include_directories(driftline_baselines PUBLIC .)
target_link_libraries(driftline_baselines PUBLIC driftline::driftline PRIVATE driftline_internals)

file(GLOB sources CONFIGURE_DEPENDS *.cpp experiments/*.cpp)
add_executable(driftline_cli ${sources})
set_target_properties(driftline_cli PROPERTIES OUTPUT_NAME driftline)
target_include_directories(driftline_cli PRIVATE .)
target_link_libraries(driftline_cli PRIVATE driftline::driftline driftline_baselines CLI11::CLI11
                                            nlohmann_json::nlohmann_json)
# It only parses arguments, and CLI11 takes long to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
