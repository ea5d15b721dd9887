# find_package(flockfit) gives the target flockfit::sdk and the function flockfit_add_plugin.
if(NOT TARGET flockfit::sdk)
  get_filename_component(flockfit_INCLUDE_DIR "${CMAKE_CURRENT_LIST_DIR}/../../../include" ABSOLUTE)
  add_library(flockfit::sdk INTERFACE IMPORTED)
  target_include_directories(flockfit::sdk INTERFACE "${flockfit_INCLUDE_DIR}")
  target_compile_features(flockfit::sdk INTERFACE cxx_std_20)
endif()

include("${CMAKE_CURRENT_LIST_DIR}/flockfit-add-plugin.cmake")
