file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(driftline_cli ${sources})
set_target_properties(driftline_cli PROPERTIES OUTPUT_NAME driftline)
target_include_directories(driftline_cli PRIVATE .)
target_link_libraries(driftline_cli PRIVATE driftline::driftline driftline_experiments CLI11::CLI11
                                            nlohmann_json::nlohmann_json)
# It only parses arguments, and CLI11 takes long to optimise.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
