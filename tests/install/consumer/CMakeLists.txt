# A user's project: the manual's example, on an installed Driftline or on one fetched with git.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(DRIFTLINE_URL)
  include(FetchContent)
  FetchContent_Declare(driftline GIT_REPOSITORY ${DRIFTLINE_URL} GIT_TAG ${DRIFTLINE_TAG})
  FetchContent_MakeAvailable(driftline)
  if(TARGET table_tests OR TARGET driftline_cli)
    message(FATAL_ERROR "As a subproject, Driftline should build only its library")
  endif()
else()
  find_package(driftline 0.1 REQUIRED)
endif()

include(../../../cmake/manual_example.cmake)
driftline_manual_example(docs/cpp.md example.cpp)
add_executable(app ${CMAKE_CURRENT_BINARY_DIR}/example.cpp)
target_link_libraries(app PRIVATE driftline::driftline)
