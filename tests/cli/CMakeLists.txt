flockfit_add_tests(cli flockfit_cli)
add_dependencies(test_cli plugins)
