# flockfit_add_part(NAME SOURCES [LIBRARIES...]) makes the static library flockfit_NAME.
function(flockfit_add_part name sources)
  add_library(flockfit_${name} STATIC ${sources})
  target_include_directories(flockfit_${name} PUBLIC ${PROJECT_SOURCE_DIR}/framework)
  target_link_libraries(flockfit_${name} PUBLIC ${ARGN})
  if(FLOCKFIT_FUZZ)
    target_compile_options(flockfit_${name} PRIVATE -fsanitize=fuzzer-no-link -D_GLIBCXX_ASSERTIONS)
    target_link_options(flockfit_${name} PUBLIC -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# flockfit_add_layer(NAME [LIBRARIES...]) makes it from the current folder. Subfolders with a CMakeLists.txt of their
# own build other targets and are left out.
function(flockfit_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  file(GLOB_RECURSE projects */CMakeLists.txt)
  list(REMOVE_ITEM projects ${CMAKE_CURRENT_LIST_FILE})
  foreach(project IN LISTS projects)
    get_filename_component(folder ${project} DIRECTORY)
    file(GLOB_RECURSE foreign ${folder}/*.cpp)
    list(REMOVE_ITEM sources ${foreign})
  endforeach()
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  flockfit_add_part(${name} "${sources}" ${ARGN})
endfunction()

# Otherwise CMake pads the library path of a built file with empty entries, which stand for the working directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# From the bottom up: a layer includes only those before it.
foreach(layer base numerics host search data solve model tune io library experiments report devtools cli)
  add_subdirectory(${layer})
endforeach()
# Python cannot load a sanitized module.
if(FLOCKFIT_PYTHON AND NOT FLOCKFIT_SANITIZE)
  add_subdirectory(python)
endif()
