# libwhyseq.so and libwhyseq.a. Both export only the names in include/whyseq.
add_library(whyseq_shared SHARED $<TARGET_OBJECTS:whyseq_objects>)
set_target_properties(whyseq_shared PROPERTIES OUTPUT_NAME whyseq EXPORT_NAME whyseq
                                               VERSION ${PROJECT_VERSION} SOVERSION 0)

# An archive ignores visibility, so its objects are first joined and the hidden names made local.
set(joined_object ${PROJECT_BINARY_DIR}/whyseq_joined.o)
add_custom_command(
  OUTPUT ${joined_object}
  COMMAND ${CMAKE_LINKER} -r -o ${joined_object} $<TARGET_OBJECTS:whyseq_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${joined_object}
  DEPENDS whyseq_objects $<TARGET_OBJECTS:whyseq_objects>
  COMMENT "Joining the library's objects"
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(whyseq_static STATIC ${joined_object})
set_target_properties(whyseq_static PROPERTIES OUTPUT_NAME whyseq EXPORT_NAME static
                                               LINKER_LANGUAGE C)

foreach(library whyseq_shared whyseq_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()
target_link_libraries(whyseq_shared PRIVATE ${library_dependencies})
# By name, so that a project that links the archive need not find these packages again.
set(static_dependencies ${WHYSEQ_DEPENDENCIES_LIBRARIES} csv ${OpenMP_C_LIB_NAMES} m ${CMAKE_DL_LIBS})
target_link_libraries(whyseq_static INTERFACE "$<BUILD_INTERFACE:${library_dependencies}>"
                                              "$<INSTALL_INTERFACE:${static_dependencies}>")
add_library(whyseq::whyseq ALIAS whyseq_shared)
add_library(whyseq::static ALIAS whyseq_static)
