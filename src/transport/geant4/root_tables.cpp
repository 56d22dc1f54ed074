#include "transport/geant4/root_tables.hpp"

#include <functional>
#include <map>
#include <sstream>
#include <stdexcept>
#include <tools/typedefs>

namespace tools::wroot {

/// The writer names no leaf for 64-bit integers. Its templates have to find this one declared.
inline const std::string& leaf_store_class(int64 /*type*/) {
  static const std::string name = "TLeafL";
  return name;
}

}  // namespace tools::wroot

#include <tools/wroot/file>
#include <tools/wroot/ntuple>

#include "core/errors.hpp"
#include "core/io/text.hpp"

namespace tercet::transport {
namespace {

using Tree = tools::wroot::ntuple;

/// The writer numbers entries with 32 bits.
constexpr uint64_t most_rows = (1U << 31U) - 1;
constexpr uint32_t basket_bytes = 1U << 18U;

/// Sets a branch to the value in a row of its column.
using Setter = std::function<void(const Column&, std::size_t row)>;

template <class T>
Setter add_branch(Tree& tree, const std::string& name, const std::vector<T>& /*type*/) {
  auto* branch = [&] {
    if constexpr (std::is_same_v<T, std::string>) {
      return tree.create_column_string(name);
    } else {
      return tree.create_column<std::conditional_t<std::is_same_v<T, int64_t>, tools::int64, T>>(
          name);
    }
  }();
  return [branch](const Column& column, std::size_t row) {
    branch->fill(std::get<std::vector<T>>(column.values)[row]);
  };
}

class RootTables final : public TableFile {
 public:
  explicit RootTables(std::filesystem::path path)
      : path_(std::move(path)), file_(complaints_, path_.string()) {
    check(file_.is_open());
    file_.set_compression(0);
    units_.add_columns<std::string>({"tree", "branch", "units"});
  }

  void append(const Table& table) override {
    const std::vector<Column>& columns = table.columns();
    auto& [tree, setters] = trees_[table.name()];
    if (tree == nullptr) {
      tree = new Tree(file_.dir(), table.name(), table.name());
      for (const Column& column : columns) {
        setters.push_back(
            std::visit([&](const auto& values) { return add_branch(*tree, column.name, values); },
                       column.values));
        if (&table != &units_) units_.put(table.name(), column.name, column.units);
      }
      tree->set_basket_size(basket_bytes);
    }
    check_root_rows(tree->entries() + table.rows());
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (std::size_t i = 0; i < columns.size(); ++i) setters[i](columns[i], row);
      check(tree->add_row());
    }
  }

  void close(const Table& about) override {
    append(about);
    append(units_);
    uint32_t bytes = 0;
    check(file_.write(bytes));
    file_.close();
    check(complaints_.view().empty());
  }

 private:
  struct Branches {
    Tree* tree = nullptr;  ///< the file owns it
    std::vector<Setter> setters;
  };

  void check(bool done) const {
    if (done) return;
    throw std::runtime_error("cannot write " + path_.string() + "; is the disk full? " +
                             printable(complaints_.view().substr(0, 200)));
  }

  std::filesystem::path path_;
  std::ostringstream complaints_;
  tools::wroot::file file_;
  std::map<std::string, Branches> trees_;
  Table units_{"units"};
};

}  // namespace

void check_root_rows(uint64_t rows) {
  if (rows <= most_rows) return;
  throw InputError(
      "a ROOT file holds 2^31 - 1 hits at most; use --hits-format hdf5, or fewer events");
}

std::unique_ptr<TableFile> root_tables(const std::filesystem::path& file) {
  return std::make_unique<RootTables>(file);
}

}  // namespace tercet::transport
