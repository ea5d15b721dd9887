find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 REQUIRED CONFIG)

# The package has the layout of an installed tree, with the module where the program would be: one folder down. So the
# module finds the plugins and the report's scripts as the program does.
set(package ${PROJECT_BINARY_DIR}/python/flockfit)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
Python_add_library(flockfit_python MODULE WITH_SOABI ${sources})
target_link_libraries(flockfit_python PRIVATE flockfit_api flockfit_cli pybind11::headers)
target_link_options(flockfit_python PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:--as-needed)
set_target_properties(flockfit_python PROPERTIES
  OUTPUT_NAME core
  LIBRARY_OUTPUT_DIRECTORY ${package}/_native
  INSTALL_RPATH $ORIGIN/../${FLOCKFIT_LIBRARY_DIR})
add_dependencies(flockfit_python plugins)

file(MAKE_DIRECTORY ${package}/_native)
foreach(folder bin lib share)
  file(CREATE_LINK ../../${folder} ${package}/${folder} SYMBOLIC)
endforeach()
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/flockfit *.py *.pyi *.typed)
foreach(file IN LISTS files)
  configure_file(flockfit/${file} ${package}/${file} COPYONLY)
endforeach()

# pip installs the whole tree into the package's folder.
if(SKBUILD)
  install(TARGETS flockfit_python LIBRARY DESTINATION _native)
endif()
