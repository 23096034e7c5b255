if(GOOGLETEST_SOURCE) # for a platform that has no built GoogleTest
  set(INSTALL_GTEST OFF)
  add_subdirectory(${GOOGLETEST_SOURCE} googletest EXCLUDE_FROM_ALL SYSTEM)
  foreach(library gtest gmock gmock_main)
    target_compile_options(${library} PRIVATE -O0 -w)
  endforeach()
  # Ahead of the headers of another version, which lie beside the other libraries.
  include_directories(SYSTEM ${GOOGLETEST_SOURCE}/googletest/include ${GOOGLETEST_SOURCE}/googlemock/include)
else()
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
endif()
if(EMSCRIPTEN)
  add_link_options(-O1 -Wno-version-check -sNODERAWFS -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB -sEXIT_RUNTIME)
  set(CMAKE_EXECUTABLE_SUFFIX_CXX .cjs)
endif()
add_custom_target(core_tests)

# These train long enough to judge accuracy. Under a sanitiser that takes minutes.
if(CMAKE_BUILD_TYPE STREQUAL "Sanitised")
  string(JOIN ":" filter --gtest_filter=-Pages/Manual.* Blend.Resumes* Blend.OfAFleet* PathTraining.InOtherUnits*
         Equation.Finds* Conditions.EachArm* Growth.IsFoundOnly* BrownianFates.Forward* Rivals.*)
endif()

# One program a folder, so that a change to one layer relinks and reruns little.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS *)
if(NOT DRIFTLINE_CLI)
  list(FILTER folders EXCLUDE REGEX "/(cli|experiments)$")
endif()
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    cmake_path(GET folder FILENAME name)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE driftline driftline_internals GTest::gmock_main)
    target_include_directories(${name}_tests PRIVATE .)
    target_compile_definitions(${name}_tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
    target_compile_options(${name}_tests PRIVATE -O0) # The library does the work, and compiling is what takes time.
    add_test(NAME ${name} COMMAND ${name}_tests ${filter})
    add_dependencies(core_tests ${name}_tests)
    list(APPEND test_programs ${name}_tests)
  endif()
endforeach()
set(test_programs ${test_programs} PARENT_SCOPE)

if(DRIFTLINE_CLI)
  add_dependencies(cli_tests driftline_cli)
  target_link_libraries(experiments_tests PRIVATE driftline_experiments)
  target_compile_definitions(cli_tests PRIVATE PROGRAM="$<TARGET_FILE:driftline_cli>"
                                               DOCS="${PROJECT_SOURCE_DIR}/docs")
endif()

add_executable(print_declarations options/print_declarations.cpp)
target_link_libraries(print_declarations PRIVATE driftline)

include(${PROJECT_SOURCE_DIR}/cmake/manual_example.cmake)
function(driftline_example_test name page expected)
  driftline_manual_example(${page} ${name}.cpp)
  add_executable(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(${name} PRIVATE driftline::driftline)
  add_dependencies(core_tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()
if(NOT filter)
  driftline_example_test(manual_example docs/cpp.md "\na,1,[0-9].*\n1,[0-9]")
  driftline_example_test(readme_example README.md "\na,1,[0-9]")
endif()

# Two types of one name would link without complaint, and crash. In one file they cannot compile.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/core/src/*.hpp)
list(TRANSFORM headers REPLACE "(.+)" "#include \"\\1\"\n")
string(JOIN "" includes ${headers})
file(GENERATE OUTPUT all_headers.cpp CONTENT "${includes}")
add_library(all_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/all_headers.cpp)
target_link_libraries(all_headers PRIVATE driftline_internals)
