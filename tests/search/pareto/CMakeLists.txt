flockfit_add_tests(pareto flockfit_search)
foreach(plugin nsga2 mopso mogwo add-drop-swap pso nelder-mead zdt1 zdt2 zdt3)
  add_dependencies(test_pareto plugin_${plugin})
endforeach()
