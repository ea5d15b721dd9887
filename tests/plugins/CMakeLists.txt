flockfit_add_tests(plugins flockfit_search Eigen3::Eigen)
add_dependencies(test_plugins plugins)
add_subdirectory(encodings)
add_subdirectory(kernels)
