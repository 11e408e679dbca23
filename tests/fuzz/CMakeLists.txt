# Each fuzz_*.c is a libFuzzer program, which scripts/fuzz runs.
# Only clang objects to NULL + 0, which is how an empty GArray is indexed and which C2y allows.
target_compile_options(whyseq_objects PUBLIC -fno-sanitize=pointer-overflow -Wno-pass-failed)

# Tracing the learners' comparisons does not help, and makes training the seed models slow.
file(GLOB_RECURSE learner_sources ${PROJECT_SOURCE_DIR}/src/learn/*.c)
set_property(SOURCE ${learner_sources} TARGET_DIRECTORY whyseq_objects APPEND
             PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

file(GLOB fuzz_sources CONFIGURE_DEPENDS fuzz_*.c)
add_custom_target(fuzzers)
foreach(source IN LISTS fuzz_sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} harness.c json_mutation.c)
  target_link_libraries(${name} PRIVATE test_support whyseq_objects)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name})
endforeach()
