# flockfit_add_plugin(NAME SOURCE... [LEVELS] [FOLDER DIR] [LIBRARIES TARGET...] [INSTALL DIR])
#
# Builds the plugin NAME.so, as the target plugin_NAME, in FOLDER (default: the current build folder).
# LEVELS also builds it for AVX2 and AVX-512, in subfolders from which the host picks the best that can run.
function(flockfit_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "LEVELS" "FOLDER;INSTALL" "LIBRARIES")
  if(NOT plugin_FOLDER)
    set(plugin_FOLDER ${CMAKE_CURRENT_BINARY_DIR})
  endif()
  set(levels .)
  if(plugin_LEVELS AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND levels x86-64-v3 x86-64-v4)
  endif()
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)

  foreach(level IN LISTS levels)
    string(REPLACE "_." "" target plugin_${name}_${level})
    add_library(${target} MODULE ${plugin_UNPARSED_ARGUMENTS})
    target_link_libraries(${target} PRIVATE flockfit::sdk m ${plugin_LIBRARIES})
    target_link_options(${target} PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES
      PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${plugin_FOLDER}/${level}
      C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    if(plugin_LEVELS)
      target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O3> -fno-math-errno)
      # At -O3, GCC 12 sees overlapping copies in "text" + std::string that are not there.
      target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
      # Interleaves the long dependency chains of neighbouring exponentials, as Clang does unasked.
      target_compile_options(${target} PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")
    endif()
    if(NOT level STREQUAL ".")
      target_compile_options(${target} PRIVATE -march=${level} -ffp-contract=fast)
      add_dependencies(plugin_${name} ${target})
    endif()
    if(plugin_INSTALL)
      install(TARGETS ${target} LIBRARY DESTINATION ${plugin_INSTALL}/${level})
    endif()
  endforeach()
endfunction()
