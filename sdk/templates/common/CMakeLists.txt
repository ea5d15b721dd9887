cmake_minimum_required(VERSION 3.22)
project(@NAME@ LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

find_package(flockfit REQUIRED)
flockfit_add_plugin(@NAME@ plugin.cpp)
