flockfit_add_layer(base flockfit::sdk fmt::fmt nlohmann_json::nlohmann_json Threads::Threads Boost::headers ${CMAKE_DL_LIBS})
target_compile_definitions(flockfit_base PRIVATE
  BOOST_DLL_USE_STD_FS
  FLOCKFIT_VERSION="${PROJECT_VERSION}"
  FLOCKFIT_LIBRARY_DIR="${FLOCKFIT_LIBRARY_DIR}"
  FLOCKFIT_SHARE_DIR="${FLOCKFIT_SHARE_DIR}")
