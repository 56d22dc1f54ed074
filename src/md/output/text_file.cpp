#include "md/output/text_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <utility>
#include "core/io/whole_file.hpp"

namespace tercet::md::output {

namespace fs = std::filesystem;

TextFile::TextFile(fs::path path, uint64_t kept_bytes)
    : path_(std::move(path)),
      descriptor_(open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail();
  if (is_special(path_)) {
    lseek(descriptor_, 0, SEEK_END);
  } else {
    cut(kept_bytes);
  }
}

TextFile::TextFile(int descriptor, fs::path name)
    : path_(std::move(name)), descriptor_(descriptor) {
  if (descriptor_ < 0) fail();
}

TextFile TextFile::standard_output() {
  return {fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "standard output"};
}

TextFile::TextFile(TextFile&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

TextFile::~TextFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

void TextFile::write(std::string_view text) {
  while (!text.empty()) {
    const auto written = ::write(descriptor_, text.data(), text.size());
    if (written < 0 && errno != EINTR) fail();
    if (written > 0) text.remove_prefix(static_cast<std::size_t>(written));
  }
}

void TextFile::overwrite(uint64_t offset, std::string_view text) {
  const auto written = pwrite(descriptor_, text.data(), text.size(), static_cast<off_t>(offset));
  if (written != std::ssize(text) && errno != ESPIPE) fail();
}

uint64_t TextFile::bytes() const {
  return static_cast<uint64_t>(std::max<off_t>(lseek(descriptor_, 0, SEEK_CUR), 0));
}

void TextFile::cut(uint64_t bytes) const noexcept {
  const auto size = static_cast<off_t>(bytes);
  if (ftruncate(descriptor_, size) == 0) lseek(descriptor_, size, SEEK_SET);
}

void TextFile::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
}

void TextFile::fail() const {
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

}  // namespace tercet::md::output
