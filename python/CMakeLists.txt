# The package is laid out in lib/python, in the build tree as in an installation.
set(package ${PROJECT_BINARY_DIR}/lib/python/tercet)
set(destination lib/python/tercet)
if(SKBUILD)
  set(destination tercet)
endif()
copy_to_build(tercet ${package} "\\.(pyi?|typed|css|html)$")
install(DIRECTORY tercet/ DESTINATION ${destination} PATTERN __pycache__ EXCLUDE)

# Without the module, the package still reads results and draws reports.
if(NOT TERCET_PYTHON)
  return()
endif()

nanobind_add_module(tercet_python NB_STATIC NB_SUPPRESS_WARNINGS NB_DOMAIN tercet bindings/command.cpp
                    bindings/module.cpp)
target_link_libraries(tercet_python PRIVATE tercet_commands tercet_no_mpi)
target_link_options(tercet_python PRIVATE LINKER:--exclude-libs,ALL)
if(TERCET_MD)
  target_sources(tercet_python PRIVATE bindings/calculator.cpp)
  target_link_libraries(tercet_python PRIVATE tercet_md_calculator)
endif()
set_target_properties(
  tercet_python
  PROPERTIES OUTPUT_NAME _engines
             LIBRARY_OUTPUT_DIRECTORY ${package}
             INSTALL_RPATH "$ORIGIN/../../tercet;$ORIGIN/../..")
install(TARGETS tercet_python DESTINATION ${destination})
