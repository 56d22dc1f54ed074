#include "plasma/gpu/loops.cuh"

namespace tercet::plasma {

template std::unique_ptr<Backend> make_gpu_backend_in<double>(const Model&, const Clock&,
                                                              const Device&);

}  // namespace tercet::plasma
