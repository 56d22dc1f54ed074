#include <cufftXt.h>
#include <dlfcn.h>

#include <stdexcept>
#include <string>

#include "md/ewald/cufft.cuh"

namespace tercet::md {
namespace {

void* open_library() {
  const std::string name = "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
  for (const char* folder : {"", TERCET_CUDA_LIBRARY_DIR "/", "/usr/local/cuda/lib64/"}) {
    if (void* library = dlopen((folder + name).c_str(), RTLD_NOW)) return library;
  }
  throw std::runtime_error(
      "SPME on a GPU needs cuFFT, and " + name +
      " was not found; add its folder to LD_LIBRARY_PATH, or use --device cpu");
}

template <class Function>
Function* find(const char* name) {
  static void* const library = open_library();
  void* symbol = dlsym(library, name);
  if (symbol == nullptr) throw std::runtime_error(std::string("cuFFT has no ") + name);
  return reinterpret_cast<Function*>(symbol);
}

#define TERCET_CUFFT(function) find<decltype(function)>(#function)

void check(cufftResult result, const char* doing) {
  if (result == CUFFT_SUCCESS) return;
  throw std::runtime_error(
      std::string("cuFFT failed while ") + doing +
      (result == CUFFT_ALLOC_FAILED ? ": out of memory" : ": code " + std::to_string(result)));
}

}  // namespace

CufftPlan::CufftPlan(std::array<int, 3> size, cufftType type)
    : direction_(type == CUFFT_R2C || type == CUFFT_D2Z ? CUFFT_FORWARD : CUFFT_INVERSE) {
  check(TERCET_CUFFT(cufftPlan3d)(&handle_, size[0], size[1], size[2], type), "planning");
}

CufftPlan::~CufftPlan() { TERCET_CUFFT(cufftDestroy)(handle_); }

void CufftPlan::execute(void* from, void* to, cudaStream_t stream) const {
  check(TERCET_CUFFT(cufftSetStream)(handle_, stream), "choosing a stream");
  check(TERCET_CUFFT(cufftXtExec)(handle_, from, to, direction_), "transforming");
}

}  // namespace tercet::md
