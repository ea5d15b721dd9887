add_library(flockfit_sdk INTERFACE)
add_library(flockfit::sdk ALIAS flockfit_sdk)
target_include_directories(flockfit_sdk INTERFACE include)
target_compile_features(flockfit_sdk INTERFACE cxx_std_20)

include(cmake/flockfit-add-plugin.cmake)

# The build tree gets the layout of an installed SDK, so that a plugin can be built against either.
include(CMakePackageConfigHelpers)
set(package lib/cmake/flockfit)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include ${PROJECT_BINARY_DIR}/${FLOCKFIT_SHARE_DIR})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/include/flockfit ${PROJECT_BINARY_DIR}/include/flockfit SYMBOLIC)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/templates ${PROJECT_BINARY_DIR}/${FLOCKFIT_SHARE_DIR}/templates SYMBOLIC)
foreach(file flockfit-config.cmake flockfit-add-plugin.cmake plugin.map)
  configure_file(cmake/${file} ${PROJECT_BINARY_DIR}/${package}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${PROJECT_BINARY_DIR}/${package}/flockfit-config-version.cmake
  COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
configure_file(flockfit.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/flockfit.pc @ONLY)

install(DIRECTORY include/flockfit DESTINATION include)
install(DIRECTORY templates DESTINATION ${FLOCKFIT_SHARE_DIR})
install(DIRECTORY ${PROJECT_BINARY_DIR}/${package}/ DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/flockfit.pc DESTINATION lib/pkgconfig)
