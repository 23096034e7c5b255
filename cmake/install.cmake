# The library, its public headers and the command line, for find_package(driftline).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/driftline)

install(TARGETS driftline EXPORT driftline-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY core/include/driftline TYPE INCLUDE)
install(EXPORT driftline-targets NAMESPACE driftline:: DESTINATION ${package_folder})
write_basic_package_version_file(driftline-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/driftline-config.cmake ${PROJECT_BINARY_DIR}/driftline-config-version.cmake
        DESTINATION ${package_folder})
if(DRIFTLINE_CLI)
  install(TARGETS driftline_cli)
endif()
