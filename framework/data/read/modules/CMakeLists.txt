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
  install(TARGETS ${target} LIBRARY DESTINATION ${FLOCKFIT_LIBRARY_DIR}/readers)
  add_dependencies(flockfit_data ${target})
endfunction()

flockfit_add_reader(xlsx xlsx.cpp xml_archive.cpp)
flockfit_link_c_library(flockfit_reader_xlsx zip.h zip)
flockfit_link_c_library(flockfit_reader_xlsx expat.h expat)

flockfit_add_reader(xls xls.cpp)
flockfit_link_c_library(flockfit_reader_xls freexl.h freexl)

flockfit_add_reader(mat mat.cpp mat_check.cpp)
flockfit_link_c_library(flockfit_reader_mat zlib.h z)
flockfit_link_c_library(flockfit_reader_mat matio.h matio)
