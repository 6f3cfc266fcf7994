cmake_minimum_required(VERSION 3.20)
project(slotsim VERSION 0.1.0 LANGUAGES C CXX)

option(SLOTSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPENDENCIES REQUIRED IMPORTED_TARGET
  simgrid>=3.32 glib-2.0>=2.68 libxml-2.0 jansson>=2.13 yajl>=2.1 avro-c zlib gsl)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)

add_compile_definitions(_GNU_SOURCE GLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68
                        SLOTSIM_VERSION="${PROJECT_VERSION}")
# Fused multiply-add would make results depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
# Tables leave their trailing fields at zero on purpose.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<COMPILE_LANGUAGE:C>:-Werror=implicit-function-declaration>)
if(SLOTSIM_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
elseif(CMAKE_BUILD_TYPE STREQUAL "Release")
  include(CheckIPOSupported)
  check_ipo_supported(RESULT CMAKE_INTERPROCEDURAL_OPTIMIZATION)
endif()

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS src/*.c src/*.cpp)
file(GLOB CLI_SOURCES CONFIGURE_DEPENDS src/cli/*.c)
list(REMOVE_ITEM LIBRARY_SOURCES ${CLI_SOURCES})

add_library(slotsim_core STATIC ${LIBRARY_SOURCES})
target_include_directories(slotsim_core PUBLIC include src)
target_include_directories(slotsim_core SYSTEM PUBLIC ${RANDOM123_INCLUDE_DIR})
target_link_libraries(slotsim_core PUBLIC PkgConfig::DEPENDENCIES ${CSV_LIBRARY} m)
include(src/report/embed.cmake)

add_executable(slotsim ${CLI_SOURCES})
target_link_libraries(slotsim PRIVATE slotsim_core)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
