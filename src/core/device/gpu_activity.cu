#include <cuda_runtime.h>
#include <cupti.h>
#include <cxxabi.h>

#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <stdexcept>
#include <utility>

#include "core/device/cuda_library.hpp"
#include "core/device/device.hpp"
#include "core/device/gpu_activity.hpp"
#include "core/trace/journal.hpp"

namespace tercet {
namespace {

#define TERCET_CUPTI(function) CudaLibrary::cupti().find<decltype(function)>(#function)

void check(CUptiResult result) {
  if (result == CUPTI_SUCCESS) return;
  const char* reason = "an unknown error";
  TERCET_CUPTI(cuptiGetResultString)(result, &reason);
  throw std::runtime_error(std::string("CUPTI answered ") + reason);
}

/// Small, since a buffer is handed over only once all its kernels have ended.
constexpr std::size_t buffer_size = 128 << 10;

struct Label {
  const char* name;
  const char* stage;
};

/// CUPTI's callbacks take no argument of ours.
struct Inbox {
  std::mutex mutex;
  std::map<std::string, Label, std::less<>> labels;  ///< by the kernel's symbol
  std::vector<GpuActivity> activities;
  CUpti_SubscriberHandle subscriber = nullptr;
} inbox;

/// For another library's kernel: its function's name, without types or arguments.
const char* bare_name(const char* symbol) {
  char* demangled = abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr);
  std::string name = demangled != nullptr ? demangled : symbol;
  std::free(demangled);
  constexpr std::string_view unnamed = "(anonymous namespace)";
  if (const std::size_t at = name.find(unnamed); at != std::string::npos)
    name.erase(at, unnamed.size());
  name.erase(std::min(name.find_first_of("<("), name.size()));
  return trace::lasting(name.substr(name.find_last_of(": ") + 1));
}

/// A graph's kernels pass here once, as it is recorded, which is when their scopes are open.
void CUPTIAPI note_launch(void* /*unused*/, CUpti_CallbackDomain /*domain*/,
                          CUpti_CallbackId /*call*/, const void* data) {
  const auto& launch = *static_cast<const CUpti_CallbackData*>(data);
  if (launch.callbackSite != CUPTI_API_ENTER || launch.symbolName == nullptr) return;
  const char* name = trace::innermost(trace::Kind::kernel);
  const std::scoped_lock lock(inbox.mutex);
  inbox.labels[launch.symbolName] = {name != nullptr ? name : bare_name(launch.symbolName),
                                     trace::innermost(trace::Kind::stage)};
}

const char* name_of_copy(uint8_t kind) {
  if (kind == CUPTI_ACTIVITY_MEMCPY_KIND_HTOD) return "copy to GPU";
  return kind == CUPTI_ACTIVITY_MEMCPY_KIND_DTOH ? copy_to_host : "copy within GPU";
}

// Later versions of these records only add to their ends.
void file_record(const CUpti_Activity* record) {
  const auto add = [](const auto& timed, Label label, uint64_t bytes) {
    if (timed.start == 0 || timed.end < timed.start) return;
    inbox.activities.push_back(
        {timed.start, timed.end, label.name, label.stage, timed.streamId, bytes});
  };
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    auto known = inbox.labels.find(std::string_view(kernel.name));
    if (known == inbox.labels.end())
      known = inbox.labels.emplace(kernel.name, Label{bare_name(kernel.name), nullptr}).first;
    add(kernel, known->second, 0);
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const auto& copy = *reinterpret_cast<const CUpti_ActivityMemcpy5*>(record);
    add(copy, {name_of_copy(copy.copyKind), nullptr}, copy.bytes);
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const auto& fill = *reinterpret_cast<const CUpti_ActivityMemset4*>(record);
    add(fill, {"clear memory", nullptr}, fill.bytes);
  }
}

void CUPTIAPI lend_buffer(uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
  *buffer = static_cast<uint8_t*>(std::malloc(buffer_size));
  *size = *buffer != nullptr ? buffer_size : 0;
  *most_records = 0;
}

void CUPTIAPI read_buffer(CUcontext /*context*/, uint32_t /*stream*/, uint8_t* buffer,
                          std::size_t /*size*/, std::size_t filled) {
  const auto next = TERCET_CUPTI(cuptiActivityGetNextRecord);
  const std::scoped_lock lock(inbox.mutex);
  for (CUpti_Activity* record = nullptr; next(buffer, filled, &record) == CUPTI_SUCCESS;)
    file_record(record);
  std::free(buffer);
}

/// By name, since each version of CUDA adds ways to launch.
void listen_to_launches() {
  const auto name_of = TERCET_CUPTI(cuptiGetCallbackName);
  for (uint32_t call = 1; call < CUPTI_DRIVER_TRACE_CBID_SIZE; ++call) {
    const char* name = nullptr;
    if (name_of(CUPTI_CB_DOMAIN_DRIVER_API, call, &name) != CUPTI_SUCCESS ||
        std::strstr(name, "LaunchKernel") == nullptr) {
      continue;
    }
    check(TERCET_CUPTI(cuptiEnableCallback)(1, inbox.subscriber, CUPTI_CB_DOMAIN_DRIVER_API, call));
  }
}

}  // namespace

GpuWatch::GpuWatch() {
  check(TERCET_CUPTI(cuptiSubscribe)(&inbox.subscriber, note_launch, nullptr));
  try {
    listen_to_launches();
    check(TERCET_CUPTI(cuptiActivityRegisterTimestampCallback)(trace::now));
    check(TERCET_CUPTI(cuptiActivityRegisterCallbacks)(lend_buffer, read_buffer));
  } catch (...) {
    TERCET_CUPTI(cuptiUnsubscribe)(inbox.subscriber);
    throw;
  }
}

GpuWatch::~GpuWatch() { TERCET_CUPTI(cuptiUnsubscribe)(inbox.subscriber); }

void GpuWatch::record(bool on) {
  settle();
  for (const CUpti_ActivityKind kind : {CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL,
                                        CUPTI_ACTIVITY_KIND_MEMCPY, CUPTI_ACTIVITY_KIND_MEMSET}) {
    if (on) {
      check(TERCET_CUPTI(cuptiActivityEnable)(kind));
    } else {
      TERCET_CUPTI(cuptiActivityDisable)(kind);
    }
  }
}

void GpuWatch::settle() {
  use_found_gpu();
  cudaDeviceSynchronize();
  TERCET_CUPTI(cuptiActivityFlushAll)(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
}

std::vector<GpuActivity> GpuWatch::take() {
  TERCET_CUPTI(cuptiActivityFlushAll)(0);
  const std::scoped_lock lock(inbox.mutex);
  return std::exchange(inbox.activities, {});
}

}  // namespace tercet
