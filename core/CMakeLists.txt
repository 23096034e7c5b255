if(EMSCRIPTEN)
  set(native OFF)
else()
  set(native ON)
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER sources EXCLUDE REGEX "nn/kernels_simd.cpp$")
add_library(driftline STATIC ${sources})
add_library(driftline::driftline ALIAS driftline)
set_target_properties(driftline PROPERTIES POSITION_INDEPENDENT_CODE ${native})
target_compile_features(driftline PUBLIC cxx_std_20)
target_include_directories(driftline PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(driftline PRIVATE DRIFTLINE_VERSION="${PROJECT_VERSION}")

# What the library's own sources and its tests see, and its users do not.
add_library(driftline_internals INTERFACE)
target_include_directories(driftline_internals INTERFACE src include)
target_link_libraries(driftline_internals INTERFACE Eigen3::Eigen nlohmann_json::nlohmann_json
                                                    FastFloat::fast_float date::date)
target_link_libraries(driftline PRIVATE $<BUILD_INTERFACE:driftline_internals>)
target_compile_options(driftline PRIVATE -fno-math-errno)
target_link_libraries(driftline PRIVATE $<BUILD_INTERFACE:xsimd>)

if(APPLE)
  target_link_libraries(driftline PUBLIC iconv) # Elsewhere it is part of the C library.
endif()
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_link_libraries(driftline PUBLIC Threads::Threads)
endif()

# The one kernel source, compiled once for each instruction set that may be chosen at run time.
function(driftline_kernels name)
  add_library(kernels_${name} OBJECT src/nn/kernels_simd.cpp)
  set_target_properties(kernels_${name} PROPERTIES POSITION_INDEPENDENT_CODE ${native})
  target_include_directories(kernels_${name} PRIVATE src)
  target_link_libraries(kernels_${name} PRIVATE xsimd)
  target_compile_definitions(kernels_${name} PRIVATE DRIFTLINE_KERNELS=k_${name}_kernels)
  target_compile_options(kernels_${name} PRIVATE -O3 -ffp-contract=off ${ARGN})
  # GCC 12 warns of its own AVX-512 intrinsics (its bug 105593).
  target_compile_options(kernels_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-uninitialized -Wno-maybe-uninitialized>)
  target_sources(driftline PRIVATE $<TARGET_OBJECTS:kernels_${name}>)
endfunction()

driftline_kernels(baseline)
if(NOT EMSCRIPTEN AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  driftline_kernels(avx2 -mavx2 -mfma)
  driftline_kernels(avx512 -mavx512f -mavx512cd -mavx512dq -mfma)
endif()

if(DRIFTLINE_CLI)
  add_subdirectory(experiments)
  add_subdirectory(cli)
endif()
