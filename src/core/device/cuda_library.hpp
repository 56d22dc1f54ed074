#pragma once

#include <string>

namespace tercet {

/// One of CUDA's shared libraries, loaded only when it is needed, so that the program starts on a
/// machine without it. It is never unloaded.
class CudaLibrary {
 public:
  /// Each throws if its library is not found, and says what needs it.
  static const CudaLibrary& cufft();
  static const CudaLibrary& cupti();

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  CudaLibrary(const std::string& file, const std::string& purpose);
  void* symbol(const char* name) const;

  std::string file_;
  void* handle_ = nullptr;
};

}  // namespace tercet
