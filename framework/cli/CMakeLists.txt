flockfit_add_layer(cli flockfit_devtools Boost::program_options)
add_subdirectory(mpi)

add_executable(flockfit main.cpp)
target_link_libraries(flockfit PRIVATE flockfit_cli)
set_target_properties(flockfit PROPERTIES INSTALL_RPATH $ORIGIN/../${FLOCKFIT_LIBRARY_DIR})
add_dependencies(flockfit plugins)
install(TARGETS flockfit RUNTIME DESTINATION bin)

include(packaging.cmake)
