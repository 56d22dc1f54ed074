#pragma once

#include <filesystem>
#include <highfive/H5File.hpp>
#include <string>
#include <vector>

#include "core/io/hdf5_errors.hpp"
#include "plasma/io/si.hpp"

namespace tercet::plasma::io {

/// A new netCDF-4 file: HDF5 in which each dimension is a dimension scale.
class NetcdfFile {
 public:
  struct Label {
    std::string name, units, long_name;
  };

  explicit NetcdfFile(const std::filesystem::path& file);

  void attribute(const std::string& name, const std::string& text);
  /// Gives the file the case's reference values, and each later variable that has a dimension its
  /// `si_factor` and `si_units`.
  void add_si(const Case& given);

  /// A dimension, with the coordinate of the same name. T is double, std::int32_t or a string.
  template <class T>
  void dimension(const Label& label, const std::vector<T>& values);
  [[nodiscard]] std::size_t size_of(const std::vector<std::string>& dimensions) const;

  /// `values` have the last dimension fastest. T is double, std::int8_t or a string.
  template <class T = double>
  void variable(const Label& label, const std::vector<std::string>& dimensions,
                const std::vector<T>& values);
  /// A variable that labels every later one that has all its dimensions.
  void coordinate(const Label& label, const std::vector<std::string>& dimensions,
                  const std::vector<double>& values);

  /// Throws if the data cannot be written, which the destructor could not report.
  void flush() { file_.flush(); }

 private:
  void describe(HighFive::DataSet& data, const Label& label) const;

  struct Coordinate {
    std::string name;
    std::vector<std::string> dimensions;
  };

  QuietHdf5 quiet_;
  HighFive::File file_;
  std::vector<Coordinate> coordinates_;
  std::vector<Measure> conversions_;
};

}  // namespace tercet::plasma::io
