cmake_minimum_required(VERSION 3.22)
project(flockfit VERSION 0.1.0 DESCRIPTION "Tunes LS-SVM regression models with plugin optimizers" LANGUAGES C CXX)

option(FLOCKFIT_TESTS "Build the tests and benchmarks" OFF)
option(FLOCKFIT_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
set(FLOCKFIT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
# Hot code asks for -O3 itself; elsewhere it only costs build time.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# Options and descriptors are written with designated initializers, which leave out the fields that keep defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(FLOCKFIT_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(FLOCKFIT_SANITIZE)
  add_compile_options(-fsanitize=${FLOCKFIT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${FLOCKFIT_SANITIZE})
endif()

# The build tree has the layout of an installed one, so the program finds its parts in one way: relative to itself.
set(FLOCKFIT_LIBRARY_DIR lib/flockfit)
set(FLOCKFIT_SHARE_DIR share/flockfit)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

find_package(Boost 1.74 REQUIRED CONFIG COMPONENTS filesystem program_options)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)

add_subdirectory(sdk)
add_subdirectory(plugins)
add_subdirectory(framework)
if(FLOCKFIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
