flockfit_add_tests(data flockfit_io)
