# Each test_*.c is a GLib test program; each cli/*.sh drives the command in an empty folder.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support OBJECT ${support_sources})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC WHYSEQ_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC whyseq_objects svm)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support whyseq_objects)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS cli/*.sh)
foreach(script IN LISTS scripts)
  get_filename_component(name ${script} NAME_WE)
  add_test(NAME cli_${name} COMMAND bash ${script})
  set_tests_properties(cli_${name} PROPERTIES TIMEOUT 300
                       ENVIRONMENT "BUILD_DIR=${PROJECT_BINARY_DIR}")
endforeach()

if(WHYSEQ_SANITIZE MATCHES "fuzzer")
  add_subdirectory(fuzz)
endif()
