#pragma once

#include <string>

namespace tercet {

/// One of CUDA's shared libraries, loaded only when it is needed, so that the program starts on a
/// machine without it. It is never unloaded.
class CudaLibrary {
 public:
  /// If `file` is not found, throws with `purpose`, which says what needs the library.
  CudaLibrary(const std::string& file, const std::string& purpose);

  template <class Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  std::string file_;
  void* handle_ = nullptr;
};

}  // namespace tercet
