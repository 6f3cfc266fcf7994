pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

file(GLOB SUPPORT_SOURCES CONFIGURE_DEPENDS support/*.c)
# It holds the whole core, which the linker would otherwise optimise again for every test.
add_library(test_support SHARED ${SUPPORT_SOURCES} $<TARGET_OBJECTS:slotsim_core>)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC slotsim_core PkgConfig::CMOCKA)

file(GLOB UNIT_TESTS CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS UNIT_TESTS)
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endforeach()

# The examples are built here too, so that they are linted and run under the sanitizers.
add_library(urgent MODULE ../examples/plugin/urgent.c)
target_link_libraries(urgent PRIVATE slotsim_plugin)
add_executable(slowstart ../examples/library/slowstart.c)
target_link_libraries(slowstart PRIVATE slotsim_library)

file(GLOB CLI_TESTS CONFIGURE_DEPENDS cli/test_*.py)
foreach(source IN LISTS CLI_TESTS)
  get_filename_component(name ${source} NAME_WE)
  add_test(NAME cli/${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
  set_tests_properties(cli/${name} PROPERTIES TIMEOUT 600
                       ENVIRONMENT SLOTSIM=$<TARGET_FILE:slotsim>)
endforeach()

# Debian's pandas serves only Debian's Python, which need not be the first on PATH.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME analysis COMMAND ${SYSTEM_PYTHON} -B -m unittest discover -v
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/analysis)
set_tests_properties(analysis PROPERTIES TIMEOUT 600)

add_subdirectory(fuzz)
