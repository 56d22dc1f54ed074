#include "core/io/checkpoint_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <optional>
#include <utility>

#include "core/errors.hpp"
#include "core/io/hdf5_errors.hpp"
#include "core/io/output_folder.hpp"
#include "core/io/summary.hpp"

namespace tercet {
namespace {

namespace fs = std::filesystem;
using std::uint64_t;

constexpr const char* format_key = "tercet_checkpoint";
constexpr const char* checksum_key = "checksum";

HighFive::DataType type_of(Element element) {
  if (element == Element::real) return HighFive::AtomicType<double>();
  if (element == Element::whole) return HighFive::AtomicType<std::int64_t>();
  if (element == Element::natural) return HighFive::AtomicType<uint64_t>();
  return HighFive::AtomicType<std::uint8_t>();
}

/// A sum over the elements of SplitMix64's hash of each with its place, so pieces add in any order.
/// HDF5's own Fletcher sum would pass a chunk that a crash has left as zeros.
uint64_t checksum(uint64_t first, std::span<const std::byte> bytes, std::size_t width) {
  uint64_t sum = 0;
  for (std::size_t at = 0; at < bytes.size(); at += width) {
    auto word = static_cast<uint64_t>(bytes[at]);
    if (width == sizeof word) std::memcpy(&word, &bytes[at], sizeof word);
    word += ++first * 0x9e3779b97f4a7c15U;
    word = (word ^ (word >> 30U)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27U)) * 0x94d049bb133111ebU;
    sum += word ^ (word >> 31U);
  }
  return sum;
}

/// Since 1.10, HDF5 has checksums on its own records. Cluster file systems often have no locks.
HighFive::FileAccessProps access() {
  HighFive::FileAccessProps properties = unbuffered();
  properties.add(HighFive::FileVersionBounds(H5F_LIBVER_V110, H5F_LIBVER_V110));
  H5Pset_file_locking(properties.getId(), false, true);
  return properties;
}

/// HDF5 opens a file twice in one process only if both agree on locks, and a host's h5py locks.
HighFive::File open_to_read(const fs::path& file) {
  try {
    return HighFive::File(file.string(), HighFive::File::ReadOnly, access());
  } catch (const HighFive::FileException&) {
    return HighFive::File(file.string());
  }
}

/// Runs `read`, with the library's complaints taken as damage.
template <class Read>
auto carefully(const CheckpointReader& reader, const Read& read) {
  const HighFive::SilenceHDF5 errors_are_thrown;
  try {
    return read();
  } catch (const HighFive::Exception& error) {
    reader.refuse(fmt::format("it is damaged, or is no checkpoint ({})", error.what()));
  }
}

}  // namespace

void sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  // Some file systems cannot sync a folder.
  const int error = descriptor < 0 || fsync(descriptor) != 0 ? errno : 0;
  if (descriptor >= 0) close(descriptor);
  if (error != 0 && error != EINVAL)
    throw std::runtime_error(fmt::format("cannot write {}: {}", path.string(), strerror(error)));
}

struct CheckpointWriter::Draft {
  explicit Draft(fs::path final_name) : name(std::move(final_name)), path(draft_of(name)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    const HighFive::SilenceHDF5 already_reported;
    array.reset();
    file.reset();
    std::error_code ignored;
    fs::remove(path, ignored);
  }

  template <class Write>
  void attempt(const Write& write) const {
    errno = 0;
    try {
      write_hdf5(name, write);
    } catch (const std::runtime_error& error) {
      if (errno != ENOSPC && errno != EDQUOT && errno != EFBIG) throw;
      const std::string reason = strerror(errno);
      throw std::runtime_error(
          fmt::format("cannot write {}: {}{}", name.string(), reason,
                      fs::exists(name) ? "; the previous checkpoint is whole" : ""));
    }
  }

  fs::path name, path;
  std::optional<HighFive::File> file;
  std::optional<HighFive::DataSet> array;
  uint64_t missing = 0, sum = 0;  ///< of the array's elements
};

CheckpointWriter::CheckpointWriter(const fs::path& file, const comm::Group& ranks) : ranks_(ranks) {
  if (!ranks.first()) return;
  draft_ = std::make_unique<Draft>(file);
  draft_->attempt([&] {
    draft_->file.emplace(draft_->path.string(), HighFive::File::Truncate, access());
    draft_->file->createAttribute(format_key, checkpoint_format);
  });
}

CheckpointWriter::~CheckpointWriter() = default;

void CheckpointWriter::note(const std::string& name, const Json& value) {
  const std::string text = json_text(value);
  array(name, std::vector<char>(text.begin(), text.end()));
}

void CheckpointWriter::begin(const std::string& name, Element element, uint64_t total) {
  if (!draft_) return;
  draft_->missing = total;
  draft_->sum = 0;
  draft_->attempt([&] {
    draft_->array = draft_->file->createDataSet(name, HighFive::DataSpace(total), type_of(element));
  });
}

void CheckpointWriter::put(uint64_t first, std::span<const std::byte> bytes) {
  if (bytes.empty()) return;
  if (!draft_) {
    ranks_.send(std::span(&first, 1), 0);
    ranks_.send(bytes, 0);
    return;
  }
  draft_->attempt([&] {
    const HighFive::DataType type = draft_->array->getDataType();
    const std::size_t count = bytes.size() / type.getSize();
    draft_->array->select({first}, {count}).write_raw(bytes.data(), type);
    draft_->sum += checksum(first, bytes, type.getSize());
    draft_->missing -= count;
  });
}

void CheckpointWriter::end() {
  if (!draft_) {
    ranks_.send(std::vector<uint64_t>(), 0);
    return;
  }
  for (int rank = 1; rank < ranks_.size();) {
    const auto first = ranks_.receive<std::vector<uint64_t>>(rank);
    if (first.empty()) {
      ++rank;
    } else {
      put(first.front(), ranks_.receive<std::vector<std::byte>>(rank));
    }
  }
  if (draft_->missing != 0) throw std::logic_error("a checkpoint's array was not filled once");
  draft_->attempt([&] { draft_->array->createAttribute(checksum_key, draft_->sum); });
}

std::optional<FileStamp> CheckpointWriter::commit() {
  std::optional<FileStamp> stamp;
  if (draft_) {
    draft_->attempt([&] {
      draft_->file->flush();
      draft_->array.reset();
      draft_->file.reset();
    });
    sync_to_disk(draft_->path);
    stamp = stamp_of(draft_->path);
    fs::rename(draft_->path, draft_->name);
    sync_to_disk(fs::absolute(draft_->name).parent_path());
  }
  ranks_.wait_for_all();
  return stamp;
}

struct CheckpointReader::Opened {
  HighFive::File file;
};

CheckpointReader::CheckpointReader(const fs::path& file, const comm::Group& ranks) : file_(file) {
  if (!fs::is_regular_file(file)) refuse("it is not a file");
  carefully(*this, [&] {
    opened_ = std::make_unique<Opened>(open_to_read(file));
    if (!opened_->file.hasAttribute(format_key)) refuse("it is no checkpoint of Tercet's");
    const auto format = opened_->file.getAttribute(format_key).read<int>();
    if (format < 1 || format > checkpoint_format) {
      refuse(fmt::format("found format {}, expected at most {}; a later Tercet wrote it", format,
                         checkpoint_format));
    }
    for (const std::string& name : opened_->file.listObjectNames()) verify(name, ranks);
  });
}

CheckpointReader::~CheckpointReader() = default;

void CheckpointReader::verify(const std::string& name, const comm::Group& ranks) const {
  constexpr uint64_t piece = uint64_t{1} << 18U;
  const HighFive::DataSet array = opened_->file.getDataSet(name);
  const HighFive::DataType type = array.getDataType();
  const comm::Share own = comm::share_of(array.getElementCount(), ranks.size(), ranks.rank());
  uint64_t sum = 0;
  std::vector<std::byte> bytes;
  for (uint64_t first = own.first; first < own.end(); first += piece) {
    const uint64_t count = std::min(piece, own.end() - first);
    bytes.resize(count * type.getSize());
    array.select({first}, {count}).read_raw(bytes.data(), type);
    sum += checksum(first, bytes, type.getSize());
  }
  if (ranks.reduced(sum) != array.getAttribute(checksum_key).read<uint64_t>())
    refuse(fmt::format("it is damaged: '{}' does not match its checksum", name));
}

bool CheckpointReader::has(const std::string& name) const {
  return carefully(*this, [&] { return opened_->file.exist(name); });
}

uint64_t CheckpointReader::size(const std::string& name) const {
  if (!has(name)) refuse(fmt::format("it is damaged: '{}' is missing", name));
  return carefully(*this, [&] { return opened_->file.getDataSet(name).getElementCount(); });
}

Json CheckpointReader::note(const std::string& name) const {
  Json value = Json::parse(array<char>(name), nullptr, false);
  if (value.is_discarded()) refuse(fmt::format("it is damaged: '{}' is not JSON", name));
  return value;
}

void CheckpointReader::read(const std::string& name, Element element, uint64_t first,
                            uint64_t count, void* to) const {
  if (const uint64_t held = size(name); first + count > held)
    refuse(fmt::format("'{}' has {} elements, expected {} or more", name, held, first + count));
  if (count == 0) return;
  carefully(*this, [&] {
    const HighFive::Selection part = opened_->file.getDataSet(name).select({first}, {count});
    part.read_raw(static_cast<std::byte*>(to), type_of(element));
  });
}

void CheckpointReader::refuse(const std::string& reason) const {
  throw InputError(fmt::format("cannot resume from {}: {}", file_.string(), reason));
}

}  // namespace tercet
