#include "core/device/cuda_library.hpp"

#include <dlfcn.h>

#include <stdexcept>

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

void* CudaLibrary::symbol(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) throw std::runtime_error(file_ + " has no " + name);
  return found;
}

}  // namespace tercet
