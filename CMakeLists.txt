cmake_minimum_required(VERSION 4.4)
project(whyseq VERSION 0.3.0 LANGUAGES C
        DESCRIPTION "Learns which event sequences get blocked or fail, and why")

if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_C_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "whyseq needs GCC 16 or later, and ${CMAKE_C_COMPILER} is "
                      "${CMAKE_C_COMPILER_VERSION}. Name another in CC, in a new build folder.")
endif()

option(WHYSEQ_TESTS "Build the tests" OFF)
option(WHYSEQ_WERROR "Treat warnings as errors" OFF)
set(WHYSEQ_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize")
if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_definitions(_GNU_SOURCE)
# Option tables leave their trailing fields zero on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers -fno-math-errno
                    -fno-trapping-math $<$<BOOL:${WHYSEQ_WERROR}>:-Werror>)
# GCC would fuse a multiply and an add in wide tiles but not in narrow ones, and a run's score would
# then depend on its batch.
add_compile_options($<$<C_COMPILER_ID:GNU>:--param=avoid-fma-max-bits=0>)
if(WHYSEQ_SANITIZE)
  add_compile_options(-fsanitize=${WHYSEQ_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WHYSEQ_SANITIZE})
endif()

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C)
set(WHYSEQ_MODULES glib-2.0 jansson libcgraph)
pkg_check_modules(WHYSEQ_DEPENDENCIES REQUIRED IMPORTED_TARGET GLOBAL ${WHYSEQ_MODULES})
# These are loaded on first use, so only their headers are needed here.
pkg_check_modules(WHYSEQ_ON_DEMAND REQUIRED expat libdw)

# The library with its internal names, which the tests link.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(whyseq_objects OBJECT ${library_sources})
target_include_directories(whyseq_objects PUBLIC include src PRIVATE recorder
                                                             ${WHYSEQ_ON_DEMAND_INCLUDE_DIRS})
target_compile_definitions(whyseq_objects PRIVATE WHYSEQ_VERSION="${PROJECT_VERSION}")
set(library_dependencies PkgConfig::WHYSEQ_DEPENDENCIES OpenMP::OpenMP_C csv m ${CMAKE_DL_LIBS})
target_link_libraries(whyseq_objects PUBLIC ${library_dependencies})

include(cmake/libraries.cmake)
include(cmake/command.cmake)
include(recorder/recorder.cmake)
include(cmake/install.cmake)

if(WHYSEQ_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
