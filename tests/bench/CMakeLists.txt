# Built on demand, by `npm run bench` or by name.
function(driftline_bench name source)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE driftline_internals ${ARGN})
  if(EMSCRIPTEN)
    target_link_options(${name} PRIVATE -O1 --profiling-funcs -Wno-version-check -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=1MB)
    set_target_properties(${name} PROPERTIES SUFFIX .cjs)
  endif()
endfunction()

driftline_bench(future_accuracy future_accuracy.cpp driftline)
driftline_bench(path_accuracy path_accuracy.cpp driftline)
driftline_bench(equation_accuracy equation_accuracy.cpp driftline)
driftline_bench(snapshot_speed snapshot_speed.cpp driftline)
driftline_bench(kernel_speed kernel_speed.cpp driftline)
driftline_bench(step_speed step_speed.cpp driftline)
driftline_bench(interface_speed interface_speed.cpp driftline)
if(DRIFTLINE_CLI)
  driftline_bench(snapshot_accuracy snapshot_accuracy.cpp driftline_experiments)
endif()

# Eigen under two sets of instruction flags must never share a program: the linker would merge them.
foreach(set baseline avx2 avx512)
  if(TARGET kernels_${set})
    driftline_bench(eigen_speed_${set} eigen_speed.cpp)
    target_compile_options(eigen_speed_${set} PRIVATE $<TARGET_PROPERTY:kernels_${set},COMPILE_OPTIONS>
                                                      -ffp-contract=fast)
  endif()
endforeach()
