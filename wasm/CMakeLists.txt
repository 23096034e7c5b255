add_executable(driftline_wasm bindings/bindings.cpp bindings/values.cpp)
set_target_properties(driftline_wasm PROPERTIES OUTPUT_NAME driftline SUFFIX .mjs)
target_link_libraries(driftline_wasm PRIVATE driftline nlohmann_json::nlohmann_json embind)
set_source_files_properties(bindings/bindings.cpp PROPERTIES COMPILE_OPTIONS -Oz)
set_source_files_properties(bindings/values.cpp PROPERTIES COMPILE_OPTIONS -Os)

# Every visitor downloads this, so what training does not spend its time in is compiled for size.
function(driftline_optimise level)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/core/src/)
  file(GLOB_RECURSE sources ${ARGN})
  set_source_files_properties(${sources} TARGET_DIRECTORY driftline PROPERTIES COMPILE_OPTIONS ${level})
endfunction()
driftline_optimise(-Os api/*.cpp base/*.cpp table/*.cpp)
driftline_optimise(-Oz api/reports.cpp options/*.cpp storage/*.cpp table/dataset/schema.cpp)

# The code is already optimised. A link at -O1 takes seconds and works with any Binaryen;
# scripts/package.mjs shrinks a release afterwards.
target_link_options(
  driftline_wasm PRIVATE -O1 -Wno-version-check
  -sMODULARIZE -sEXPORT_ES6
  -sENVIRONMENT=web,worker # Node-only glue breaks bundlers; the package loads the binary itself
  -sINCOMING_MODULE_JS_API=instantiateWasm
  -sDYNAMIC_EXECUTION=0 # no eval, for pages with a Content-Security-Policy
  -sFILESYSTEM=0
  -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=1MB)
