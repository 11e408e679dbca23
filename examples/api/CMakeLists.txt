cmake_minimum_required(VERSION 4.4)
project(whyseq_example C)

# Builds whyseq from the git repository at WHYSEQ_URL if that is set, else finds an installed one.
if(WHYSEQ_URL)
  include(FetchContent)
  FetchContent_Declare(whyseq GIT_REPOSITORY ${WHYSEQ_URL} GIT_TAG HEAD)
  FetchContent_MakeAvailable(whyseq)
else()
  find_package(whyseq REQUIRED)
endif()

add_executable(clipboard clipboard.c)
target_link_libraries(clipboard PRIVATE whyseq::whyseq)
add_executable(clipboard_static clipboard.c)
target_link_libraries(clipboard_static PRIVATE whyseq::static)
