flockfit_add_tests(search flockfit_search)
add_dependencies(test_search plugins)
add_subdirectory(pareto)
