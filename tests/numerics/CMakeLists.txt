flockfit_add_tests(numerics flockfit_numerics)

# The loader can be told to ignore instructions, and then picks the builds below the processor's best.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  foreach(hidden AVX512F AVX2)
    add_test(NAME numerics_without_${hidden} COMMAND test_numerics)
    set_tests_properties(numerics_without_${hidden} PROPERTIES ENVIRONMENT GLIBC_TUNABLES=glibc.cpu.hwcaps=-${hidden})
  endforeach()
endif()
