find_package(GTest REQUIRED)

# One program a folder, so that a change to one layer relinks and reruns little.
file(GLOB folders LIST_DIRECTORIES true CONFIGURE_DEPENDS *)
foreach(folder IN LISTS folders)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    cmake_path(GET folder FILENAME name)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE driftline driftline_internals GTest::gtest_main)
    target_include_directories(${name}_tests PRIVATE .)
    target_compile_definitions(${name}_tests PRIVATE FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
    target_compile_options(${name}_tests PRIVATE -O1) # compiles in half the time
    add_test(NAME ${name} COMMAND ${name}_tests)
  endif()
endforeach()
