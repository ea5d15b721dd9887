# One library, built for each instruction level. The dynamic loader takes the best one that the processor runs from
# the glibc-hwcaps folders beside the baseline.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

function(flockfit_add_numerics target level folder)
  add_library(${target} SHARED ${sources})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/framework)
  target_compile_definitions(${target} PRIVATE FLOCKFIT_INSTRUCTION_LEVEL="${level}")
  target_compile_options(${target} PRIVATE -O2 -ffp-contract=fast -fno-math-errno -fopenmp-simd ${ARGN})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME flockfit_numerics
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LINK_DEPENDS ${exports}
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  install(TARGETS ${target} LIBRARY DESTINATION ${folder})
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  flockfit_add_numerics(flockfit_numerics x86-64 ${FLOCKFIT_LIBRARY_DIR})
  foreach(level x86-64-v3 x86-64-v4)
    flockfit_add_numerics(flockfit_numerics_${level} ${level} ${FLOCKFIT_LIBRARY_DIR}/glibc-hwcaps/${level}
                          -march=${level})
    add_dependencies(flockfit_numerics flockfit_numerics_${level})
  endforeach()
else()
  flockfit_add_numerics(flockfit_numerics ${CMAKE_SYSTEM_PROCESSOR} ${FLOCKFIT_LIBRARY_DIR})
endif()
