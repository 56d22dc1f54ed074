// A checkpoint on disk: named flat arrays and JSON notes in HDF5, each with a checksum. Arrays are
// those of the whole problem, so the file does not depend on the ranks or the device.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/comm/group.hpp"
#include "core/io/json.hpp"
#include "core/io/output_folder.hpp"

namespace tercet {

inline constexpr int checkpoint_format = 1;

enum class Element : std::uint8_t { real, whole, natural, byte };

template <class T>
constexpr Element element_of() {
  static_assert(std::is_arithmetic_v<T> && (sizeof(T) == 8 || sizeof(T) == 1));
  if (sizeof(T) == 1) return Element::byte;
  if (std::is_floating_point_v<T>) return Element::real;
  return std::is_signed_v<T> ? Element::whole : Element::natural;
}

/// Every rank makes every call. The first does the writing, under a hidden name until `commit`.
/// Arrays hold double, int64_t, uint64_t or char.
class CheckpointWriter {
 public:
  /// Takes the elements of an array from `first` on.
  template <class T>
  using Put = std::function<void(std::uint64_t first, std::span<const T> elements)>;

  CheckpointWriter(const std::filesystem::path& file, const comm::Group& ranks);
  CheckpointWriter(const CheckpointWriter&) = delete;
  CheckpointWriter& operator=(const CheckpointWriter&) = delete;
  ~CheckpointWriter();

  /// The first rank's. JSON keeps every bit of a finite double, and has no other kind.
  void note(const std::string& name, const Json& value);

  /// The first rank's elements.
  template <class T>
  void array(const std::string& name, const std::vector<T>& elements) {
    shared_array<T>(name, elements.size(), [&](const Put<T>& put) {
      if (ranks_.first()) put(0, elements);
    });
  }

  /// Between them, the ranks' `give` put each of `total` elements once, in pieces of any order and
  /// of a size that suits memory. They take turns, so a `give` that waits for another rank, as
  /// to gather, must put only on the first.
  template <class T>
  void shared_array(const std::string& name, std::uint64_t total,
                    const std::function<void(const Put<T>&)>& give) {
    begin(name, element_of<T>(), total);
    give([this](std::uint64_t first, std::span<const T> part) { put(first, std::as_bytes(part)); });
    end();
  }

  /// Syncs the file, and gives it its name. The first rank gets its stamp.
  std::optional<FileStamp> commit();

 private:
  void begin(const std::string& name, Element element, std::uint64_t total);
  void put(std::uint64_t first, std::span<const std::byte> bytes);
  void end();

  comm::Group ranks_;
  struct Draft;
  std::unique_ptr<Draft> draft_;  ///< on the first rank
};

/// Every rank makes one, and then reads what it likes. Whatever is wrong with the file is an
/// InputError that names it.
class CheckpointReader {
 public:
  /// Checks the format and every checksum.
  CheckpointReader(const std::filesystem::path& file, const comm::Group& ranks);
  CheckpointReader(const CheckpointReader&) = delete;
  CheckpointReader& operator=(const CheckpointReader&) = delete;
  ~CheckpointReader();

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] std::uint64_t size(const std::string& name) const;
  [[nodiscard]] Json note(const std::string& name) const;

  template <class T>
  void read(const std::string& name, std::uint64_t first, std::span<T> elements) const {
    read(name, element_of<T>(), first, elements.size(), elements.data());
  }

  template <class T>
  [[nodiscard]] std::vector<T> array(const std::string& name) const {
    std::vector<T> elements(size(name));
    read(name, 0, std::span(elements));
    return elements;
  }

  /// Throws the InputError for a file that cannot be resumed from.
  [[noreturn]] void refuse(const std::string& reason) const;

 private:
  void read(const std::string& name, Element element, std::uint64_t first, std::uint64_t count,
            void* to) const;
  void verify(const std::string& name, const comm::Group& ranks) const;

  std::filesystem::path file_;
  struct Opened;
  std::unique_ptr<Opened> opened_;
};

/// Returns once the disk holds a file, or a folder's list of names. A checkpoint that counts on
/// another file has to come after this.
void sync_to_disk(const std::filesystem::path& path);

}  // namespace tercet
