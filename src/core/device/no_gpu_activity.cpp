#include <stdexcept>

#include "core/device/gpu_activity.hpp"

namespace tercet {

GpuWatch::GpuWatch() { throw std::runtime_error("this build was made without CUPTI's headers"); }
GpuWatch::~GpuWatch() = default;
void GpuWatch::record(bool /*on*/) {}
void GpuWatch::settle() {}
std::vector<GpuActivity> GpuWatch::take() { return {}; }

}  // namespace tercet
