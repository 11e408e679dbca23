# libwhyseq-record.a, which is linked into the program under test, with its two package files.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(recorder_dir ${CMAKE_CURRENT_LIST_DIR})
add_library(whyseq-record STATIC ${recorder_dir}/attach.c ${recorder_dir}/record.c
                                 ${recorder_dir}/sites.c)
add_library(whyseq-record::whyseq-record ALIAS whyseq-record)
target_include_directories(whyseq-record PUBLIC $<BUILD_INTERFACE:${recorder_dir}/include>
                                                $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
# It must link into any program with any compiler, and its loops must not become calls of libc.
target_compile_options(whyseq-record PRIVATE -fno-sanitize=all -fno-lto -fno-builtin)
# libc and the sanitizers have empty versions of the compilers' hooks, which would otherwise win.
set(recorder_link_flag -Wl,-u,whyseq_record_event)
target_link_options(whyseq-record INTERFACE ${recorder_link_flag})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME recorder)
set(recorder_package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/whyseq-record)
install(TARGETS whyseq-record EXPORT whyseq-record)
install(DIRECTORY ${recorder_dir}/include/ TYPE INCLUDE)
install(EXPORT whyseq-record NAMESPACE whyseq-record:: FILE whyseq-record-targets.cmake
        DESTINATION ${recorder_package_dir})
write_basic_package_version_file(whyseq-record-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${recorder_dir}/whyseq-record-config.cmake
              ${PROJECT_BINARY_DIR}/whyseq-record-config-version.cmake
        DESTINATION ${recorder_package_dir})

file(RELATIVE_PATH recorder_pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${recorder_dir}/whyseq-record.pc.in whyseq-record.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/whyseq-record.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME Unspecified)
