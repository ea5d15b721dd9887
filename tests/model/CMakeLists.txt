flockfit_add_tests(model flockfit_model)
add_dependencies(test_model plugins)
