add_executable(short_fits short_fits.cpp)
target_link_libraries(short_fits PRIVATE driftline::driftline)

# Older thread sanitisers cannot start where Linux randomises addresses widely.
find_program(SETARCH setarch)
if(SETARCH)
  execute_process(COMMAND ${SETARCH} -R true RESULT_VARIABLE refused ERROR_QUIET)
  if(NOT refused)
    set(launcher ${SETARCH} -R)
  endif()
endif()
foreach(kind paths folds match weak-form)
  add_test(NAME ${kind} COMMAND ${launcher} $<TARGET_FILE:short_fits> ${kind})
endforeach()
