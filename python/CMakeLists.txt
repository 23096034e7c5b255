find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(driftline_python NB_SUPPRESS_WARNINGS bindings/bindings.cpp bindings/values.cpp)
set_target_properties(driftline_python PROPERTIES OUTPUT_NAME _core)
target_link_libraries(driftline_python PRIVATE driftline)

install(TARGETS driftline_python LIBRARY DESTINATION driftline COMPONENT python EXCLUDE_FROM_ALL)
install(DIRECTORY driftline DESTINATION . COMPONENT python EXCLUDE_FROM_ALL PATTERN __pycache__ EXCLUDE)
