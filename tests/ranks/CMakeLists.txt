# Each engine adds its own sources to this program.
add_executable(tercet-rank-tests checkpoint_test.cpp group_test.cpp main.cpp)
target_include_directories(tercet-rank-tests PRIVATE ..)
target_link_libraries(tercet-rank-tests PRIVATE tercet_mpi GTest::gtest)

# Runs the tests that match `filter` on each number of ranks that follows it.
function(add_rank_test name filter)
  foreach(ranks IN LISTS ARGN)
    add_test(NAME Ranks.${name}.${ranks}
             COMMAND ${MPIEXEC_EXECUTABLE} --oversubscribe --bind-to none --allow-run-as-root -n ${ranks}
                     $<TARGET_FILE:tercet-rank-tests> --gtest_filter=${filter})
    set_tests_properties(Ranks.${name}.${ranks} PROPERTIES TIMEOUT 600 PROCESSORS 2 ENVIRONMENT
                                                           "OMP_NUM_THREADS=1;OMPI_MCA_plm=isolated;OMPI_MCA_mpi_yield_when_idle=1")
  endforeach()
endfunction()

add_rank_test(core "Group.*:Halo.*:Checkpoint.*" 1 3)
