# Its headers must be those beside the other libraries, which come first on the include path.
find_package(GTest CONFIG QUIET HINTS ${xsimd_DIR}/../../..)
if(NOT GTest_FOUND)
  driftline_install_libraries()
  find_package(GTest CONFIG REQUIRED)
endif()
# conda-forge's GoogleTest needs the newer C++ runtime that lies beside it.
if(EXISTS ${GTest_DIR}/../../libstdc++.so)
  link_directories(${GTest_DIR}/../..)
endif()

# One program a folder, so that a change to one layer relinks and reruns little.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS *)
if(NOT DRIFTLINE_CLI)
  list(FILTER folders EXCLUDE REGEX "/cli$")
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    cmake_path(GET folder FILENAME name)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE driftline driftline_internals GTest::gmock_main)
    target_include_directories(${name}_tests PRIVATE .)
    target_compile_definitions(${name}_tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
    target_compile_options(${name}_tests PRIVATE -O1) # compiles in half the time
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
endforeach()

if(DRIFTLINE_CLI)
  add_dependencies(cli_tests driftline_cli)
  target_compile_definitions(cli_tests PRIVATE PROGRAM="$<TARGET_FILE:driftline_cli>"
                                               DOCS="${PROJECT_SOURCE_DIR}/docs")
endif()
