# The Python package links this part beside the layers above, so that a process has one copy of their code.
flockfit_add_layer(api flockfit_prepare)

# libflockfit exports the API of <flockfit/library.hpp> alone, so its Eigen and fmt cannot clash with a caller's.
add_library(flockfit_library SHARED $<TARGET_OBJECTS:flockfit_api>)
add_library(flockfit::flockfit ALIAS flockfit_library)
target_link_libraries(flockfit_library PRIVATE flockfit_prepare PUBLIC flockfit::sdk)
target_link_options(flockfit_library PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
# A source that io/CMakeLists.txt should list as `in_memory` then fails the build. Clang's sanitizers leave symbols open.
if(NOT FLOCKFIT_SANITIZE AND NOT FLOCKFIT_FUZZ)
  target_link_options(flockfit_library PRIVATE LINKER:--no-undefined)
endif()
set_target_properties(flockfit_library PROPERTIES
  OUTPUT_NAME flockfit
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  INSTALL_RPATH $ORIGIN/../${FLOCKFIT_LIBRARY_DIR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_dependencies(flockfit_library plugins)
install(TARGETS flockfit_library LIBRARY DESTINATION lib)

# flockfit.pc has the flags of a plugin, which must not link the library, so the library has a file of its own.
configure_file(libflockfit.pc.in ${PROJECT_BINARY_DIR}/lib/pkgconfig/libflockfit.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/libflockfit.pc DESTINATION lib/pkgconfig)
