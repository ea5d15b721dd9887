flockfit_add_layer(search flockfit_host)
add_subdirectory(mpi)
