# `cmake --install`, the relocatable package files, and the Debian package.
include(CMakePackageConfigHelpers)

install(TARGETS whyseq_command)
install(TARGETS whyseq_shared whyseq_static EXPORT whyseq)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES README.md TYPE DOC OPTIONAL)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY examples/gui DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)
if(reference_dir)
  install(FILES ${reference_dir}/whyseq.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${reference_dir}/whyseq.bash RENAME whyseq
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(FILES ${reference_dir}/_whyseq DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
endif()

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/whyseq)
install(EXPORT whyseq NAMESPACE whyseq:: FILE whyseq-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(whyseq-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/whyseq-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(JOIN static_dependencies " -l" pc_private_libraries)
configure_file(cmake/whyseq.pc.in whyseq.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/whyseq.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The whyseq authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libdw1, libexpat1")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, binutils")
  include(CPack)
endif()
