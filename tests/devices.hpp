#pragma once

#include <gtest/gtest.h>

#include "core/device/device.hpp"

namespace tercet {

/// A test that runs on the CPU, and again on the GPU if there is one.
class DeviceTest : public testing::TestWithParam<DeviceRequest> {
 protected:
  void SetUp() override {
    const bool gpu = GetParam() == DeviceRequest::gpu;
    device_ = choose_device(gpu ? DeviceRequest::automatic : DeviceRequest::cpu);
    if (gpu && !device_.gpu) GTEST_SKIP() << device_.why_no_gpu;
  }

  [[nodiscard]] const Device& device() const { return device_; }

 private:
  Device device_;
};

inline std::string device_suffix(const testing::TestParamInfo<DeviceRequest>& info) {
  return info.param == DeviceRequest::gpu ? "gpu" : "cpu";
}

#define TERCET_ON_EACH_DEVICE(Suite)                                                         \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(DeviceRequest::cpu, DeviceRequest::gpu), \
                           device_suffix)

}  // namespace tercet
