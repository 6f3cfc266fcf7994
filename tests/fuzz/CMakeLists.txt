# Every build replays the examples through the fuzzer's readers, so that those keep compiling.
add_executable(test_fuzz_replay replay.c readers.c fuzzer.c mutator.c)
target_link_libraries(test_fuzz_replay PRIVATE test_support)
add_test(NAME test_fuzz_replay COMMAND test_fuzz_replay WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

option(SLOTSIM_FUZZ "Add the fuzzer, which needs Clang; scripts/fuzz runs it" OFF)
if(SLOTSIM_FUZZ)
  # Only what the readers need.
  set(needed /src/model/ /src/formats/ /src/report/ "/(REPORT|SWEEP)_[A-Z]+[.]c"
             "/src/output/(estimate|json|whole_file)" "/sweep/(ini|design)")
  list(JOIN needed | needed)
  get_target_property(sources slotsim_core SOURCES)
  list(FILTER sources INCLUDE REGEX ${needed})
  add_library(fuzzed STATIC ${sources})
  target_include_directories(fuzzed PUBLIC small ..
                             $<TARGET_PROPERTY:slotsim_core,INCLUDE_DIRECTORIES>)
  target_compile_options(fuzzed PUBLIC -O1 -fsanitize=fuzzer-no-link)
  target_link_libraries(fuzzed PUBLIC PkgConfig::DEPENDENCIES ${CSV_LIBRARY} m)
  add_executable(fuzzer fuzzer.c mutator.c readers.c)
  target_link_libraries(fuzzer PRIVATE fuzzed)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
endif()
