add_subdirectory(dlpoly)
add_subdirectory(output)
