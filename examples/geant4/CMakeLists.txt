cmake_minimum_required(VERSION 3.16)
project(Calorimeter LANGUAGES C CXX)

find_package(Geant4 REQUIRED)
find_package(Tercet REQUIRED)

add_executable(calorimeter main.cpp)
target_compile_features(calorimeter PRIVATE cxx_std_17)
target_link_libraries(calorimeter PRIVATE Geant4::G4physicslists Tercet::geant4)
