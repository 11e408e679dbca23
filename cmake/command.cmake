# The command. It links the archive, so it can call only what any C program can.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER command_sources EXCLUDE REGEX "/main\\.c$")
add_library(whyseq_commands OBJECT ${command_sources})
target_include_directories(whyseq_commands PUBLIC cli)
target_link_libraries(whyseq_commands PUBLIC whyseq_static)

add_executable(whyseq_command cli/main.c)
set_target_properties(whyseq_command PROPERTIES OUTPUT_NAME whyseq)
target_link_libraries(whyseq_command PRIVATE whyseq_commands)

# The man page, the completions and docs/commands.md come from the option tables.
if(NOT CMAKE_CROSSCOMPILING)
  file(GLOB reference_sources CONFIGURE_DEPENDS cli/reference/*.c)
  add_executable(whyseq_reference ${reference_sources})
  target_link_libraries(whyseq_reference PRIVATE whyseq_commands)
  set(reference_dir ${PROJECT_BINARY_DIR}/reference)
  set(reference_files whyseq.1 whyseq.bash _whyseq commands.md)
  list(TRANSFORM reference_files PREPEND ${reference_dir}/)
  add_custom_command(
    OUTPUT ${reference_files}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${reference_dir}
    COMMAND whyseq_reference ${reference_dir}
    DEPENDS whyseq_reference
    COMMENT "Writing the reference pages and completions")
  add_custom_target(whyseq_reference_files ALL DEPENDS ${reference_files})
endif()
