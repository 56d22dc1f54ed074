#include "plasma/cpu/loops.hpp"

namespace tercet::plasma {

template std::unique_ptr<Backend> make_cpu_backend_in<float>(const Model&, const Clock&,
                                                             const Device&);

}  // namespace tercet::plasma
