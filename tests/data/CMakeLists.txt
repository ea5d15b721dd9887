flockfit_add_tests(data flockfit_data)
add_subdirectory(read)
