# What an installation has besides its programs and libraries.

# A run of an example in place leaves its results there, and they are not wanted.
set(examples ${PROJECT_BINARY_DIR}/share/tercet/examples)
copy_to_build(examples ${examples} "(CONTROL|FIELD|CONFIG|CMakeLists.txt|\\.(toml|gdml|hepmc|py|[ch]pp))$")
install(DIRECTORY ${examples} DESTINATION ${TERCET_PREFIX}share/tercet)
install(FILES LICENSE NOTICE README.md DESTINATION ${TERCET_PREFIX}share/doc/tercet)
install(DIRECTORY docs DESTINATION ${TERCET_PREFIX}share/doc/tercet)

# `make` keeps its environment in the checkout, which an installation has to outlive.
if(TERCET_COPY_ENVIRONMENT)
  string(CONFIGURE [=[
    set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
    execute_process(
      COMMAND [[@Python_EXECUTABLE@]] -B [[@PROJECT_SOURCE_DIR@/scripts/carry.py]] [[@PROJECT_BINARY_DIR@]]
              [[@TERCET_COPY_ENVIRONMENT@]] "${prefix}" COMMAND_ERROR_IS_FATAL ANY)
    # The environment's compiler puts its own libraries first in the search path.
    file(GLOB programs "${prefix}/bin/tercet" "${prefix}/bin/DLPOLY.Z")
    foreach(file IN LISTS programs)
      file(RPATH_SET FILE "${file}" NEW_RPATH "$ORIGIN/../lib/tercet:$ORIGIN/../lib")
    endforeach()
    file(GLOB modules "${prefix}/lib/python/tercet/*.so")
    foreach(file IN LISTS modules)
      file(RPATH_SET FILE "${file}" NEW_RPATH "$ORIGIN/../../tercet:$ORIGIN/../..")
    endforeach()
  ]=] script @ONLY)
  install(CODE "${script}")
endif()
