#include "core/device/cuda_library.hpp"

#include <cufft.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <stdexcept>

#include "core/device/toolkit.hpp"

namespace tercet {

CudaLibrary::CudaLibrary(const std::string& file, const std::string& purpose) : file_(file) {
  for (const char* folder :
       {"", TERCET_CUDA_LIBRARY_DIR "/", TERCET_CUDA_LIBRARY_DIR "/../extras/CUPTI/lib64/",
        "/usr/local/cuda/lib64/", "/usr/local/cuda/extras/CUPTI/lib64/"}) {
    handle_ = dlopen((folder + file).c_str(), RTLD_NOW);
    if (handle_ != nullptr) return;
  }
  throw std::runtime_error(
      purpose + ", and " + file +
      " was not found; add its folder to LD_LIBRARY_PATH, or use --device cpu");
}

const CudaLibrary& CudaLibrary::cufft() {
  static const CudaLibrary library(fmt::format("libcufft.so.{}", CUFFT_VER_MAJOR),
                                   "SPME on a GPU needs cuFFT");
  return library;
}

const CudaLibrary& CudaLibrary::cupti() {
  static const CudaLibrary library(fmt::format("libcupti.so.{}", TERCET_CUDA_MAJOR),
                                   "timing kernels needs CUPTI");
  return library;
}

void* CudaLibrary::symbol(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) throw std::runtime_error(file_ + " has no " + name);
  return found;
}

std::optional<Toolkit> survey_toolkit() {
  Toolkit toolkit{TERCET_CUDA_VERSION, TERCET_CUDA_ARCHITECTURES};
  for (const auto& [name, load] :
       {std::pair{"cuFFT", &CudaLibrary::cufft}, {"CUPTI", &CudaLibrary::cupti}}) {
    Toolkit::Library& library = toolkit.libraries.emplace_back(name);
    try {
      load();
    } catch (const std::runtime_error& error) {
      library.problem = error.what();
    }
  }
  return toolkit;
}

}  // namespace tercet
