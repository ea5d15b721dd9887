flockfit_add_layer(data flockfit_base Eigen3::Eigen nlohmann_json::nlohmann_json)
