target_sources(tercet_md PRIVATE integrate/requirements.cpp relax/conjugate_gradients.cpp)
