find_package(Catch2 REQUIRED)

add_library(flockfit_test_support STATIC support/main.cpp)
target_include_directories(flockfit_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(flockfit_test_support PUBLIC FLOCKFIT_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(flockfit_test_support PUBLIC Catch2::Catch2 flockfit_base)
# The code under test is optimized; optimizing the tests too would double their build time.
target_compile_options(flockfit_test_support PUBLIC -O0)

# flockfit_add_tests(NAME [LIBRARIES...]) makes the program test_NAME from the current folder's *_test.cpp.
function(flockfit_add_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE flockfit_test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
