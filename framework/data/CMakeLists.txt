flockfit_add_layer(data flockfit_base Eigen3::Eigen nlohmann_json::nlohmann_json)

find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
target_include_directories(flockfit_data SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(flockfit_data PRIVATE ${CSV_LIBRARY})
