#include "core/io/installation.hpp"

#include <dlfcn.h>
#include <link.h>

namespace tercet {
namespace {

namespace fs = std::filesystem;

fs::path own_file() {
  static const char landmark = 0;
  Dl_info info{};
  link_map* object = nullptr;
  // The loader leaves the name of the main program empty.
  if (dladdr1(&landmark, &info, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP) != 0 &&
      *object->l_name != '\0')
    return fs::weakly_canonical(object->l_name);
  return fs::read_symlink("/proc/self/exe");
}

}  // namespace

fs::path installation_root() {
  const fs::path file = own_file();
  for (fs::path folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    if (std::error_code ignored; fs::is_directory(folder / "share/tercet", ignored)) return folder;
  }
  return file.parent_path().parent_path();
}

}  // namespace tercet
