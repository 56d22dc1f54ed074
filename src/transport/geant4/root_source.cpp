// Reads back what root_tables.cpp has written.
#include <sstream>
#include <tools/typedefs>

#include "transport/geant4/root_tables.hpp"

namespace tools::rroot {

/// As in the writer, 64-bit integers have no leaf.
inline const std::string& leaf_store_class(int64 /*type*/) {
  static const std::string name = "TLeafL";
  return name;
}

}  // namespace tools::rroot

#include <tools/rroot/fac>
#include <tools/rroot/file>
#include <tools/rroot/tree>

namespace tercet::transport {
namespace {

namespace rroot = tools::rroot;

class Factory final : public rroot::fac {
 public:
  using rroot::fac::fac;

  rroot::iro* create(const std::string& name, const args& arguments) override {
    if (name == "TLeafL") return new rroot::leaf<tools::int64>(out(), *this);
    return rroot::fac::create(name, arguments);
  }
};

class RootSource final : public TableSource {
 public:
  explicit RootSource(const std::filesystem::path& path)
      : file_(complaints_, path.string()), factory_(complaints_), tree_(file_, factory_) {}

  bool find(const std::string& name) {
    rroot::key* key = file_.is_open() ? file_.dir().find_key(name) : nullptr;
    uint32_t size = 0;
    char* bytes = key != nullptr ? key->get_object_buffer(file_, size) : nullptr;
    if (bytes == nullptr) return false;
    rroot::buffer buffer(complaints_, file_.byte_swap(), size, bytes, key->key_length(), false);
    buffer.set_map_objs(true);
    return tree_.stream(buffer);
  }

  bool read(uint64_t first, std::size_t count, Table& table) override {
    return first + count <= tree_.entries() &&
           table.add_rows(count, [&](const std::string& name, auto values) {
             return read_branch(name, first, values);
           });
  }

 private:
  template <class T>
  bool read_branch(const std::string& name, uint64_t entry, std::span<T> values) {
    using Stored = std::conditional_t<std::is_same_v<T, int64_t>, tools::int64, T>;
    rroot::branch* branch = tree_.find_branch(name);
    if (branch == nullptr || branch->leaves().size() != 1) return false;
    const auto* leaf = dynamic_cast<rroot::leaf<Stored>*>(branch->leaves().front());
    for (T& value : values) {
      uint32_t bytes = 0;
      Stored stored{};
      if (leaf == nullptr || !branch->find_entry(file_, entry++, bytes) || !leaf->value(0, stored))
        return false;
      value = stored;
    }
    return true;
  }

  std::ostringstream complaints_;
  rroot::file file_;
  Factory factory_;
  rroot::tree tree_;
};

}  // namespace

std::unique_ptr<TableSource> root_source(const std::filesystem::path& file, const Table& like) {
  auto source = std::make_unique<RootSource>(file);
  return source->find(like.name()) ? std::move(source) : nullptr;
}

}  // namespace tercet::transport
