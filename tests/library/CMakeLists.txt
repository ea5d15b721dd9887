flockfit_add_tests(library flockfit::flockfit)
