add_executable(tercet crash_guard.cpp main.cpp options.cpp)
target_link_libraries(tercet PRIVATE tercet_core CLI11::CLI11 tomlplusplus::tomlplusplus)
target_compile_definitions(tercet PRIVATE TERCET_WITH_TRANSPORT=$<BOOL:${TERCET_TRANSPORT}>)

if(TERCET_TRANSPORT)
  target_sources(tercet PRIVATE transport.cpp)
  target_link_libraries(tercet PRIVATE tercet_geant4)
endif()

install(TARGETS tercet)
