# Links Geant4's data sets into one folder, under the names that Geant4 looks for. With
# GEANT4_DATA_DIR set to it, a Geant4 application runs without an activated environment.
set(TERCET_GEANT4_DATA ${PROJECT_BINARY_DIR}/geant4-data)
file(MAKE_DIRECTORY ${TERCET_GEANT4_DATA})
foreach(set IN LISTS Geant4_DATASETS)
  cmake_path(GET Geant4_DATASET_${set}_PATH FILENAME name)
  # conda-forge drops the "G4" from the folders' names.
  string(REGEX REPLACE "/G4([^/]*)$" "/\\1" shortened ${Geant4_DATASET_${set}_PATH})
  foreach(folder ${shortened} ${Geant4_DATASET_${set}_PATH})
    if(EXISTS ${folder})
      file(CREATE_LINK ${folder} ${TERCET_GEANT4_DATA}/${name} SYMBOLIC)
    endif()
  endforeach()
endforeach()
