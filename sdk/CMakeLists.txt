add_library(flockfit_sdk INTERFACE)
add_library(flockfit::sdk ALIAS flockfit_sdk)
target_include_directories(flockfit_sdk INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(flockfit_sdk INTERFACE cxx_std_20)

include(cmake/flockfit-add-plugin.cmake)
