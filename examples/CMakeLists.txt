# A project of its own, which needs an installed slotsim.
cmake_minimum_required(VERSION 3.20)
project(slotsim_examples LANGUAGES C)
find_package(slotsim REQUIRED)

add_library(urgent MODULE plugin/urgent.c)
set_target_properties(urgent PROPERTIES PREFIX "")
target_link_libraries(urgent PRIVATE slotsim::plugin)

add_executable(slowstart library/slowstart.c)
target_link_libraries(slowstart PRIVATE slotsim::slotsim)
