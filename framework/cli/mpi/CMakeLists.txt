# The only part that links MPI. The program opens it under mpirun, and runs without it everywhere else.
find_package(MPI COMPONENTS C)
if(NOT MPI_C_FOUND)
  return()
endif()

add_library(flockfit_mpi MODULE mpi_transport.cpp)
target_include_directories(flockfit_mpi PRIVATE ${PROJECT_SOURCE_DIR}/framework)
target_compile_definitions(flockfit_mpi PRIVATE OMPI_SKIP_MPICXX)
target_link_libraries(flockfit_mpi PRIVATE MPI::MPI_C)
set_target_properties(flockfit_mpi PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${FLOCKFIT_LIBRARY_DIR})
install(TARGETS flockfit_mpi LIBRARY DESTINATION ${FLOCKFIT_LIBRARY_DIR})
add_dependencies(flockfit_cli flockfit_mpi)
