flockfit_add_tests(tune flockfit_tune)
add_dependencies(test_tune plugins)
