flockfit_add_tests(host flockfit_host)

# Plugins that only tests load: one of each kind from a frozen copy of the first ABI, and the templates.
set(folder ${PROJECT_BINARY_DIR}/test-plugins)
target_compile_definitions(test_host PRIVATE FLOCKFIT_TEST_PLUGINS="${folder}")
function(flockfit_add_test_plugin name source)
  flockfit_add_plugin(${name} ${source} FOLDER ${folder})
  set_target_properties(plugin_${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
  add_dependencies(test_host plugin_${name})
endfunction()

foreach(kind optimizer kernel encoding problem)
  flockfit_add_test_plugin(v1-${kind} plugins/${kind}.c)
  set(NAME template-${kind})
  configure_file(${PROJECT_SOURCE_DIR}/sdk/templates/${kind}/plugin.cpp ${NAME}.cpp @ONLY)
  flockfit_add_test_plugin(${NAME} ${CMAKE_CURRENT_BINARY_DIR}/${NAME}.cpp)
endforeach()
flockfit_add_test_plugin(thrower plugins/thrower.cpp)
flockfit_add_test_plugin(no-entry plugins/no_entry.c)
