# Finds the libraries; where the machine lacks one, installs them all from environment.yml.
set(wanted "Eigen3" "nlohmann_json 3.11" "xsimd 14" "FastFloat" "date")
if(DRIFTLINE_CLI)
  list(APPEND wanted "CLI11")
endif()

# The libraries are header-only, so a cross build uses the host's copies.
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE BOTH)
if(EMSCRIPTEN)
  # A copy in /usr/include would put the host's C library on the include path with it.
  list(APPEND CMAKE_IGNORE_PREFIX_PATH / /usr)
endif()
macro(driftline_find request mode)
  separate_arguments(words UNIX_COMMAND "${request}")
  list(GET words 0 package)
  if(EMSCRIPTEN AND ${package}_DIR MATCHES "^(/usr)?/(lib|share)")
    unset(${package}_DIR CACHE) # An earlier run found that copy.
  endif()
  set(pointer_size ${CMAKE_SIZEOF_VOID_P})
  set(CMAKE_SIZEOF_VOID_P "") # or their version files would refuse a 32-bit target
  find_package(${words} CONFIG ${mode})
  set(CMAKE_SIZEOF_VOID_P ${pointer_size})
endmacro()

macro(driftline_install_libraries)
  execute_process(
    COMMAND sh ${PROJECT_SOURCE_DIR}/scripts/environment.sh library
    OUTPUT_VARIABLE prefix OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND CMAKE_PREFIX_PATH ${prefix})
endmacro()

foreach(request IN LISTS wanted)
  driftline_find("${request}" QUIET)
  if(NOT ${package}_FOUND)
    driftline_install_libraries()
    driftline_find("${request}" REQUIRED)
  endif()
endforeach()
