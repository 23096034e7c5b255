add_executable(driftline_wasm bindings/bindings.cpp bindings/fixed_notation.cpp bindings/threads.cpp
                              bindings/values.cpp)
set_target_properties(driftline_wasm PROPERTIES OUTPUT_NAME driftline SUFFIX .mjs)
target_link_libraries(driftline_wasm PRIVATE driftline driftline_internals embind)
set_source_files_properties(bindings/bindings.cpp PROPERTIES COMPILE_OPTIONS -Oz)
set_source_files_properties(bindings/values.cpp PROPERTIES COMPILE_OPTIONS -Os)

# Every visitor downloads this, so code is compiled for size unless time is spent in it. A later
# line overrides an earlier one.
function(driftline_optimise level)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/core/src/)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${sources} TARGET_DIRECTORY driftline PROPERTIES COMPILE_OPTIONS ${level})
endfunction()
driftline_optimise(-Os *.cpp)
# These run once for a fit or a request, and not once for each row.
driftline_optimise(
  -Oz api/*.cpp options/*.cpp storage/*.cpp *_file.cpp *_trainer.cpp *_forecaster.cpp *description.cpp
  base/errors.cpp base/state.cpp base/wording.cpp sde/formula.cpp
  table/csv/dialect.cpp table/csv/header.cpp table/dataset/describe.cpp table/dataset/schema.cpp
  table/dosing/dose_columns.cpp table/roles/choose_roles.cpp table/roles/match_roles.cpp
  table/roles/time_columns.cpp table/time/duration.cpp table/time/find_time.cpp
  table/time/time_format.cpp paths/jump_ode/model/jump_ode.cpp paths/linear/fitting/channel_fit.cpp
  training/forecaster.cpp training/training_loop.cpp
  paths/caveats.cpp paths/cross_validation.cpp paths/equation/equation_fit.cpp
  paths/jump_ode/jump_ode_fit.cpp
  paths/jump_ode/training/config.cpp paths/jump_ode/training/presets.cpp
  paths/linear/linear_fit.cpp paths/linear/fitting/coordinate_fit.cpp paths/linear/fitting/findings.cpp
  snapshots/families.cpp snapshots/sde_learner.cpp snapshots/weak_form/weak_form_learner.cpp)
# These are the inner loops of training and forecasting.
driftline_optimise(
  -O3 base/normals.cpp nn/kernels*.cpp nn/optimiser.cpp nn/tape.cpp
  paths/jump_ode/model/filter.cpp paths/jump_ode/rollout/rollout.cpp
  paths/linear/state_space/kalman*.cpp sde/diffusion.cpp sde/drift_tape.cpp sde/solver.cpp
  transport/assignment.cpp transport/simplex.cpp)

# The code is already optimised. A link at -O1 takes seconds and works with any Binaryen;
# scripts/package.mjs shrinks a release afterwards.
target_link_options(
  driftline_wasm PRIVATE -O1 -Wno-version-check
  --profiling-funcs # scripts/package.mjs sorts the functions by these names
  -sMODULARIZE -sEXPORT_ES6
  -sENVIRONMENT=web,worker # Node-only glue breaks bundlers; the package loads the binary itself
  -sINCOMING_MODULE_JS_API=instantiateWasm,wasmMemory
  -sEXPORTED_FUNCTIONS=_malloc,_free,___wasm_init_tls,__emscripten_stack_restore
  -sDYNAMIC_EXECUTION=0 # no eval, for pages with a Content-Security-Policy
  -sFILESYSTEM=0
  LINKER:--wrap=_ZNSt3__220__d2fixed_buffered_nEPcS0_dj # see bindings/fixed_notation.cpp
  -sIMPORTED_MEMORY -sINITIAL_MEMORY=16MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)
