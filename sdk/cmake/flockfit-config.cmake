# find_package(flockfit) gives the library flockfit::flockfit, and for plugins the target flockfit::sdk and the function
# flockfit_add_plugin.
if(NOT TARGET flockfit::sdk)
  get_filename_component(flockfit_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  set(flockfit_INCLUDE_DIR "${flockfit_PREFIX}/include")
  add_library(flockfit::sdk INTERFACE IMPORTED)
  target_include_directories(flockfit::sdk INTERFACE "${flockfit_INCLUDE_DIR}")
  target_compile_features(flockfit::sdk INTERFACE cxx_std_20)

  add_library(flockfit::flockfit SHARED IMPORTED)
  set_target_properties(flockfit::flockfit PROPERTIES IMPORTED_LOCATION "${flockfit_PREFIX}/lib/libflockfit.so")
  target_link_libraries(flockfit::flockfit INTERFACE flockfit::sdk)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/flockfit-add-plugin.cmake")
