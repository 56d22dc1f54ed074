#include <algorithm>
#include <optional>

#include "core/io/hdf5_errors.hpp"
#include "transport/scoring/table.hpp"

namespace tercet::transport {
namespace {

template <class T>
void append_column(HighFive::Group& group, const Column& column, const std::vector<T>& values) {
  if (!group.exist(column.name)) {
    // The first rows tell a small table from one that will go on.
    HighFive::DataSetCreateProps layout;
    layout.add(HighFive::Chunking(std::clamp<hsize_t>(values.size(), 1, rows_at_once)));
    const HighFive::DataSpace space({0}, {HighFive::DataSpace::UNLIMITED});
    group.createDataSet<T>(column.name, space, layout).createAttribute("units", column.units);
  }
  if (values.empty()) return;
  HighFive::DataSet data = group.getDataSet(column.name);
  const std::size_t before = data.getElementCount();
  data.resize({before + values.size()});
  data.select({before}, {values.size()}).write(values);
  // A failure is reported here, and would not be as the data set is closed.
  if (H5Dflush(data.getId()) < 0)
    throw HighFive::DataSetException("Unable to flush " + column.name);
}

class Hdf5Tables final : public TableFile {
 public:
  explicit Hdf5Tables(std::filesystem::path path) : path_(std::move(path)) {
    write_hdf5(path_,
               [&] { file_.emplace(path_.string(), HighFive::File::Truncate, unbuffered()); });
  }

  void append(const Table& table) override {
    write_hdf5(path_, [&] {
      const std::string& name = table.name();
      HighFive::Group group = file_->exist(name) ? file_->getGroup(name) : file_->createGroup(name);
      for (const Column& column : table.columns())
        std::visit([&](const auto& values) { append_column(group, column, values); },
                   column.values);
    });
  }

  void close(const Table& about) override {
    write_hdf5(path_, [&] {
      for (const Column& column : about.columns()) {
        std::visit([&](const auto& values) { file_->createAttribute(column.name, values.at(0)); },
                   column.values);
      }
      file_->flush();
      file_.reset();
    });
  }

 private:
  std::filesystem::path path_;
  std::optional<HighFive::File> file_;
};

class Hdf5Source final : public TableSource {
 public:
  explicit Hdf5Source(HighFive::Group group) : group_(std::move(group)) {}

  bool read(uint64_t first, std::size_t count, Table& table) override {
    const HighFive::SilenceHDF5 errors_are_thrown;
    try {
      return table.add_rows(count, [&](const std::string& name, auto values) {
        group_.getDataSet(name).select({first}, {count}).read_raw(values.data());
        return true;
      });
    } catch (const HighFive::Exception&) {
      return false;
    }
  }

 private:
  HighFive::Group group_;
};

}  // namespace

std::unique_ptr<TableSource> hdf5_source(const std::filesystem::path& file, const Table& like) {
  const HighFive::SilenceHDF5 errors_are_thrown;
  try {
    return std::make_unique<Hdf5Source>(HighFive::File(file.string()).getGroup(like.name()));
  } catch (const HighFive::Exception&) {
    return nullptr;
  }
}

std::unique_ptr<TableFile> hdf5_tables(const std::filesystem::path& file) {
  return std::make_unique<Hdf5Tables>(file);
}

}  // namespace tercet::transport
