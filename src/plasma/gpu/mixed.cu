#include "plasma/gpu/loops.cuh"

namespace tercet::plasma {

template std::unique_ptr<Backend> make_gpu_backend_in<float>(const Model&, const Clock&,
                                                             const Device&);

}  // namespace tercet::plasma
