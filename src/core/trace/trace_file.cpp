#include "core/trace/trace_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <utility>

#include "core/errors.hpp"
#include "core/io/output_folder.hpp"

namespace tercet::trace {

namespace fs = std::filesystem;

TraceFile::TraceFile(fs::path path) : path_(std::move(path)) {
  std::error_code error;
  if (!path_.has_filename() || (fs::exists(path_, error) && !(fs::is_regular_file(path_, error) &&
                                                              path_.extension() == ".pftrace"))) {
    throw InputError(fmt::format(
        "--trace: found '{}', expected a new file or an earlier .pftrace file", path_.string()));
  }
  error = prepare_folder(fs::absolute(path_).parent_path());
  if (error) {
    throw InputError(
        fmt::format("--trace: cannot write '{}': {}", path_.string(), error.message()));
  }
}

std::optional<fs::path> TraceFile::create() {
  std::optional<fs::path> backup;
  for (int number = 1; fs::exists(fs::symlink_status(path_)); ++number) {
    backup = fs::path(path_).replace_extension(fmt::format("backup-{}.pftrace", number));
    if (!fs::exists(*backup)) fs::rename(path_, *backup);
  }
  stream_.open(path_, std::ios::binary);
  return backup;
}

std::optional<fs::path> TraceFile::append(std::string_view packets) {
  std::optional<fs::path> backup;
  if (!stream_.is_open()) backup = create();
  if (!(stream_ << packets << std::flush)) {
    const std::error_code reason(errno, std::generic_category());
    stream_.close();
    std::error_code ignored;
    fs::resize_file(path_, size_, ignored);
    throw std::runtime_error(
        fmt::format("cannot write '{}': {}", path_.string(), reason.message()));
  }
  size_ += packets.size();
  return backup;
}

}  // namespace tercet::trace
