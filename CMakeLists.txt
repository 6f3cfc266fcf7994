cmake_minimum_required(VERSION 3.20)
project(slotsim VERSION 0.1.0 DESCRIPTION "Simulator of MapReduce clusters" LANGUAGES C CXX)
include(GNUInstallDirs)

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
target_link_libraries(slotsim_core PUBLIC PkgConfig::DEPENDENCIES ${CSV_LIBRARY} ${CMAKE_DL_LIBS} m)
target_compile_options(slotsim_core PRIVATE -fPIC -fno-semantic-interposition)
include(src/report/embed.cmake)

# Both hold the whole core, and show only its public names, which plug-ins call.
add_executable(slotsim ${CLI_SOURCES} $<TARGET_OBJECTS:slotsim_core>)
target_link_libraries(slotsim PRIVATE slotsim_core)
target_link_options(slotsim PRIVATE LINKER:--export-dynamic-symbol=slotsim_*)
add_library(slotsim_library SHARED $<TARGET_OBJECTS:slotsim_core>)
target_link_libraries(slotsim_library PRIVATE slotsim_core)
target_link_options(slotsim_library PRIVATE
                    LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)
set_target_properties(slotsim_library PROPERTIES OUTPUT_NAME slotsim EXPORT_NAME slotsim
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

# A plug-in needs only the headers.
add_library(slotsim_plugin INTERFACE)
set_target_properties(slotsim_plugin PROPERTIES EXPORT_NAME plugin)
target_include_directories(slotsim_plugin INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(slotsim_library PUBLIC slotsim_plugin)
include(packaging/install.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
