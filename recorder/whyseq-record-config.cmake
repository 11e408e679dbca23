include(${CMAKE_CURRENT_LIST_DIR}/whyseq-record-targets.cmake)
if(NOT TARGET whyseq-record)
  add_library(whyseq-record ALIAS whyseq-record::whyseq-record)
endif()
