target_sources(tercet_md PRIVATE analysis/atom_kinds.cpp analysis/autocorrelation.cpp
                                 analysis/defects.cpp analysis/site_grid.cpp)
