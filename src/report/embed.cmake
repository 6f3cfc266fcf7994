# Turns the page's files into C arrays, so that the program needs no file beside it.
function(embed_report_files target symbol)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/page/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(path IN LISTS ARGN)
    file(READ ${path} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," part "${hex}")
    string(APPEND bytes "${part}\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "const unsigned char ${symbol}[] = {\n${bytes}0};\n")
  target_sources(${target} PRIVATE ${source})
endfunction()

embed_report_files(slotsim_core REPORT_PAGE page.html)
embed_report_files(slotsim_core REPORT_STYLE style.css)
embed_report_files(slotsim_core REPORT_SCRIPT
  text.js chart.js answer.js stays.js gantt.js workflows.js usage.js power.js groups.js main.js)
