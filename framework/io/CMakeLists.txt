flockfit_add_layer(io flockfit_prepare)
target_link_libraries(flockfit_io PRIVATE tomlplusplus::tomlplusplus)

# The way from a table in memory to samples is a library of its own, so that libflockfit can link it without the readers.
set(in_memory prepare/beside_spectrum prepare/classes prepare/columns prepare/feature_matrix prepare/plain_dataset
  prepare/row_split prepare/row_times prepare/screening table/dates table/table table/words)
list(TRANSFORM in_memory REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/\\0.cpp")
flockfit_add_part(prepare "${in_memory}" flockfit_tune)
get_target_property(readers flockfit_io SOURCES)
list(REMOVE_ITEM readers ${in_memory})
set_target_properties(flockfit_io PROPERTIES SOURCES "${readers}")

# flockfit_link_c_library(TARGET HEADER NAMES...) links the first of these libraries that is installed.
function(flockfit_link_c_library target header)
  string(MAKE_C_IDENTIFIER ${header} name)
  find_path(${name}_folder ${header} REQUIRED)
  find_library(${name}_library NAMES ${ARGN} NAMES_PER_DIR REQUIRED)
  target_include_directories(${target} SYSTEM PRIVATE ${${name}_folder})
  target_link_libraries(${target} PRIVATE ${${name}_library})
endfunction()

flockfit_link_c_library(flockfit_io zlib.h z)
flockfit_link_c_library(flockfit_prepare utf8proc.h libutf8proc.a utf8proc)
flockfit_link_c_library(flockfit_io utf8proc.h libutf8proc.a utf8proc)

# The C library has iconv, but where GNU libiconv is installed too, its header takes over.
find_library(iconv_library iconv)
if(iconv_library)
  target_link_libraries(flockfit_io PRIVATE ${iconv_library})
endif()

add_subdirectory(table/modules)
