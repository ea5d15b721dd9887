flockfit_add_tests(io flockfit_io)
add_dependencies(test_io plugins)
