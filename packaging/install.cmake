# What `cmake --install` and `cpack` put where. Every file finds the others by a relative path, so
# the prefix can be chosen when installing.
include(CMakePackageConfigHelpers)
set(PACKAGING ${CMAKE_CURRENT_LIST_DIR})
set(PACKAGE_FILES ${CMAKE_INSTALL_LIBDIR}/cmake/slotsim)
set(DATA ${CMAKE_INSTALL_DATADIR}/slotsim)

install(TARGETS slotsim)
install(TARGETS slotsim_library slotsim_plugin EXPORT slotsim)
install(DIRECTORY include/slotsim TYPE INCLUDE)
install(EXPORT slotsim NAMESPACE slotsim:: FILE slotsim-config.cmake DESTINATION ${PACKAGE_FILES})
write_basic_package_version_file(slotsim-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/slotsim-config-version.cmake DESTINATION ${PACKAGE_FILES})

file(RELATIVE_PATH PKG_CONFIG_TO_PREFIX ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(${PACKAGING}/slotsim.pc.in slotsim.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/slotsim.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES ${PACKAGING}/slotsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PACKAGING}/slotsim.bash RENAME slotsim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# In the checkout's layout, so that the manual's links and commands work from there. Minimal Debian
# systems drop share/doc.
install(DIRECTORY platforms deployments workloads examples analysis docs DESTINATION ${DATA}
        PATTERN __pycache__ EXCLUDE)
install(PROGRAMS scripts/analyse DESTINATION ${DATA}/scripts)
install(FILES scripts/common.sh DESTINATION ${DATA}/scripts)
install(FILES README.md CHANGELOG.md DESTINATION ${DATA})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The slotsim project")
set(CPACK_PACKAGE_DESCRIPTION
    "Compares schedulers on SimGrid platforms. With the library, and the headers for plug-ins.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "gcc, pkg-config, python3-matplotlib, python3-pandas, python3-statsmodels, slurm-client")
include(CPack)
