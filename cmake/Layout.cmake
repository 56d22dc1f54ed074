# The build tree is laid out like an installation: programs find libraries and data beside themselves.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_INSTALL_RPATH "$ORIGIN/../lib/tercet;$ORIGIN/../lib")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the search path with empty entries, which stand for the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# In a wheel, what is not Python goes to the environment's own bin/ and share/.
set(TERCET_PREFIX "")
if(SKBUILD)
  set(TERCET_PREFIX ${SKBUILD_DATA_DIR}/)
endif()

# Keeps a copy in the build tree of a source folder's files that match `pattern`.
function(copy_to_build folder destination pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/${folder} ${folder}/*)
  list(FILTER files INCLUDE REGEX "${pattern}")
  foreach(file IN LISTS files)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/${file})
    add_custom_command(
      OUTPUT ${destination}/${file}
      COMMAND ${CMAKE_COMMAND} -E copy ${source} ${destination}/${file}
      DEPENDS ${source}
      COMMENT "" VERBATIM)
  endforeach()
  list(TRANSFORM files PREPEND ${destination}/)
  add_custom_target(copy_${folder} ALL DEPENDS ${files})
  add_dependencies(tercet copy_${folder})
endfunction()
