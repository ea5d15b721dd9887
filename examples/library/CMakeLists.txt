cmake_minimum_required(VERSION 3.22)
project(library-example LANGUAGES CXX)

find_package(flockfit REQUIRED)
add_executable(library-example main.cpp)
target_link_libraries(library-example PRIVATE flockfit::flockfit)
