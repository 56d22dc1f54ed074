#include "plasma/io/netcdf.hpp"

#include <H5DSpublic.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <highfive/highfive.hpp>
#include <stdexcept>

namespace tercet::plasma::io {
namespace {

using Names = std::vector<std::string>;

/// netCDF lists variables in their order of creation, and needs that order to append to a file.
HighFive::File created(const std::filesystem::path& file) {
  HighFive::FileCreateProps properties;
  properties.add(HighFive::LinkCreationOrder(HighFive::CreationOrder::Tracked |
                                             HighFive::CreationOrder::Indexed));
  return {file.string(), HighFive::File::Truncate, properties, unbuffered()};
}

void require(bool done, const std::string& name) {
  if (!done) throw std::runtime_error(fmt::format("cannot write the variable '{}'", name));
}

}  // namespace

NetcdfFile::NetcdfFile(const std::filesystem::path& file) : file_(created(file)) {}

void NetcdfFile::attribute(const std::string& name, const std::string& text) {
  file_.createAttribute(name, text);
}

void NetcdfFile::add_si(const Case& given) {
  conversions_ = conversions(given);
  for (const auto& [name, size, units] : reference_values(given)) {
    file_.createAttribute(std::string(name), size);
    attribute(fmt::format("{}_units", name), std::string(units));
  }
}

void NetcdfFile::describe(HighFive::DataSet& data, const Label& label) const {
  data.createAttribute("units", label.units);
  data.createAttribute("long_name", label.long_name);
  const auto unit = std::ranges::find(conversions_, label.units, &Measure::name);
  if (unit == conversions_.end()) return;
  data.createAttribute("si_factor", unit->size);
  data.createAttribute("si_units", std::string(unit->units));
}

template <class T>
void NetcdfFile::dimension(const Label& label, const std::vector<T>& values) {
  HighFive::DataSet data = file_.createDataSet(label.name, values);
  require(H5DSset_scale(data.getId(), label.name.c_str()) >= 0, label.name);
  describe(data, label);
}
template void NetcdfFile::dimension(const Label&, const std::vector<double>&);
template void NetcdfFile::dimension(const Label&, const std::vector<std::int32_t>&);
template void NetcdfFile::dimension(const Label&, const std::vector<std::string>&);

std::size_t NetcdfFile::size_of(const std::vector<std::string>& dimensions) const {
  std::size_t size = 1;
  for (const std::string& name : dimensions) size *= file_.getDataSet(name).getElementCount();
  return size;
}

template <class T>
void NetcdfFile::variable(const Label& label, const Names& dimensions,
                          const std::vector<T>& values) {
  require(values.size() == size_of(dimensions), label.name);
  std::vector<std::size_t> shape(dimensions.size());
  std::ranges::transform(dimensions, shape.begin(),
                         [&](const std::string& name) { return size_of({name}); });
  HighFive::DataSet data = file_.createDataSet<T>(label.name, HighFive::DataSpace(shape));
  if constexpr (std::is_same_v<T, std::string>) {
    std::vector<const char*> texts(values.size());
    std::ranges::transform(values, texts.begin(), [](const T& text) { return text.c_str(); });
    data.write_raw(texts.data(), data.getDataType());
  } else {
    data.write_raw(values.data());
  }
  describe(data, label);
  for (unsigned axis = 0; axis < dimensions.size(); ++axis) {
    require(H5DSattach_scale(data.getId(), file_.getDataSet(dimensions[axis]).getId(), axis) >= 0,
            label.name);
  }
  const auto is_spanned = [&](const std::string& name) {
    return std::ranges::count(dimensions, name) > 0;
  };
  std::vector<std::string> labels;
  for (const Coordinate& coordinate : coordinates_) {
    if (std::ranges::all_of(coordinate.dimensions, is_spanned)) labels.push_back(coordinate.name);
  }
  if (!labels.empty())
    data.createAttribute("coordinates", fmt::format("{}", fmt::join(labels, " ")));
}
template void NetcdfFile::variable(const Label&, const Names&, const std::vector<double>&);
template void NetcdfFile::variable(const Label&, const Names&, const std::vector<std::int8_t>&);
template void NetcdfFile::variable(const Label&, const Names&, const Names&);

void NetcdfFile::coordinate(const Label& label, const std::vector<std::string>& dimensions,
                            const std::vector<double>& values) {
  variable(label, dimensions, values);
  coordinates_.push_back({label.name, dimensions});
}

}  // namespace tercet::plasma::io
