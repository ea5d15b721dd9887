# The man page, completion, manual and examples, and the packages that `cpack` makes of the installed tree.
set(man_page ${PROJECT_BINARY_DIR}/share/man/man1/flockfit.1)
set(completion ${PROJECT_BINARY_DIR}/share/bash-completion/completions/flockfit)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/man/man1 ${PROJECT_BINARY_DIR}/share/bash-completion/completions)
add_custom_command(TARGET flockfit POST_BUILD
  COMMAND flockfit manual man > ${man_page}
  COMMAND flockfit manual bash > ${completion})
install(FILES ${man_page} DESTINATION share/man/man1)
install(FILES ${completion} DESTINATION share/bash-completion/completions)

set(documents share/doc/flockfit)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/README.zh.md DESTINATION ${documents})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${documents} RENAME copyright)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION ${documents}
  PATTERN run.sh EXCLUDE PATTERN build EXCLUDE PATTERN flockfit-runs EXCLUDE)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "flockfit maintainers")
set(CPACK_PACKAGE_DESCRIPTION "Loads optimizers, kernels and encodings as plugins, and assembles them from pipelines.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR}/${FLOCKFIT_LIBRARY_DIR})
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, cmake, g++")
include(CPack)
