target_sources(tercet_md PRIVATE ewald/mesh_stages_cpu.cpp)
