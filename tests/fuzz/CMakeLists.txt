# Every build replays the examples through the fuzzer's readers, so that those keep compiling.
add_executable(test_fuzz_replay replay.c readers.c fuzzer.c)
target_link_libraries(test_fuzz_replay PRIVATE test_support)
add_test(NAME test_fuzz_replay COMMAND test_fuzz_replay WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

option(SLOTSIM_FUZZ "Add the fuzzer, which needs Clang; scripts/fuzz runs it" OFF)
if(SLOTSIM_FUZZ)
  # Only the layers that read files, and of those only the objects that the readers call.
  get_target_property(sources slotsim_core SOURCES)
  list(FILTER sources INCLUDE REGEX
       "/src/(model|formats|report|output)/|/sweep/(ini|design)[^/]*$|/(REPORT|SWEEP)_[A-Z]+\\.c$")
  add_library(fuzzed STATIC ${sources})
  target_include_directories(fuzzed PUBLIC .. $<TARGET_PROPERTY:slotsim_core,INCLUDE_DIRECTORIES>)
  target_compile_options(fuzzed PUBLIC -O1 -fsanitize=fuzzer-no-link
                         -include ${CMAKE_CURRENT_SOURCE_DIR}/small_limits.h)
  target_link_libraries(fuzzed PUBLIC PkgConfig::DEPENDENCIES ${CSV_LIBRARY} m)
  add_executable(fuzzer fuzzer.c readers.c)
  target_link_libraries(fuzzer PRIVATE fuzzed)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
endif()
