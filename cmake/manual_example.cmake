# Writes the C++ example of a page to a file, so that tests compile what users read.
function(driftline_manual_example name file)
  set(page ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  file(READ ${page} text)
  string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
  file(CONFIGURE OUTPUT ${file} CONTENT "@CMAKE_MATCH_1@" @ONLY)
endfunction()
