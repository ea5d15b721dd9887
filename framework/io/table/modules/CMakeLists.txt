# A library for each binary format, which the program opens only when it meets such a file.
function(flockfit_add_reader name)
  set(target flockfit_reader_${name})
  add_library(${target} MODULE ${ARGN})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/framework)
  target_link_libraries(${target} PRIVATE fmt::fmt)
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${FLOCKFIT_LIBRARY_DIR}/readers
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  if(FLOCKFIT_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
  endif()
  install(TARGETS ${target} LIBRARY DESTINATION ${FLOCKFIT_LIBRARY_DIR}/readers)
  add_dependencies(flockfit_io ${target})
endfunction()

find_package(PkgConfig REQUIRED)
pkg_search_module(gsf REQUIRED IMPORTED_TARGET libgsf-1)
pkg_search_module(hdf5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)

flockfit_add_reader(xlsx xlsx.cpp xml_archive.cpp number_formats.cpp)
flockfit_link_c_library(flockfit_reader_xlsx zip.h zip)
flockfit_link_c_library(flockfit_reader_xlsx expat.h expat)

flockfit_add_reader(xls xls.cpp biff_records.cpp number_formats.cpp)
target_link_libraries(flockfit_reader_xls PRIVATE PkgConfig::gsf)

flockfit_add_reader(mat mat.cpp mat_check.cpp isolated.cpp)
flockfit_link_c_library(flockfit_reader_mat zlib.h z)
flockfit_link_c_library(flockfit_reader_mat matio.h matio)
target_link_libraries(flockfit_reader_mat PRIVATE PkgConfig::hdf5)
