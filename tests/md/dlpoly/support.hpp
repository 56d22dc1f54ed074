#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "core/errors.hpp"
#include "md/dlpoly/control.hpp"
#include "md/dlpoly/field.hpp"

namespace tercet::md::dlpoly {

/// A folder of its own, with a valid job in it: two ions in a cube of 30 Å.
class Input : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "tercet-input-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
    write("CONTROL", old_style(""));
    write("FIELD", ions(""));
    write("CONFIG", "ions\n0 1\n30 0 0\n0 30 0\n0 0 30\nNa 1\n1 2 3\nCl 2\n4 5 6\n");
  }

  void TearDown() override { std::filesystem::remove_all(folder); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder / name, std::ios::binary) << text;
  }

  [[nodiscard]] std::string contents(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder / name, std::ios::binary).rdbuf();
    return text.str();
  }

  /// The given lines start at line 6.
  static std::string old_style(const std::string& lines) {
    return "a run\ntemperature 300\ntimestep 0.002\nsteps 10\ncutoff 12\n" + lines + "\nfinish\n";
  }

  /// The given lines start at line 5.
  static std::string new_style(const std::string& lines) {
    return "title a run\ntimestep 2 fs\ntime_run 10 steps\ncutoff 1.2 nm\n" + lines +
           (lines.find("ensemble ") == std::string::npos ? "\nensemble nve\n" : "\n");
  }

  /// The given lines start at line 10.
  static std::string ions(const std::string& lines) {
    return "salt\nunits kJ\nmolecules 1\npair\nnummols 1\natoms 2\nNa 23 1\nCl 35 -1\nfinish\n" +
           lines + "\nclose\n";
  }

  [[nodiscard]] Control control(const std::string& text) const {
    write("CONTROL", text);
    return read_control(folder / "CONTROL");
  }

  [[nodiscard]] Field field(const std::string& text, std::optional<Dialect> dialect = {}) const {
    write("FIELD", text);
    return read_field(folder / "FIELD", dialect);
  }

  /// One molecule of four sites, in kJ/mol. The given lines start at line 9.
  static std::string chain(const std::string& lines) {
    return "t\nunits kJ\nmolecular types 1\nchain\nnummols 1\natoms 4\nC 12 0.5 2\nC 14 -0.25 2\n" +
           lines + "\nfinish\nclose";
  }

  [[nodiscard]] Molecule molecule(const std::string& lines,
                                  std::optional<Dialect> dialect = {}) const {
    return field(chain(lines), dialect).force_field.molecules.at(0);
  }

  /// The same run in the two styles.
  [[nodiscard]] std::array<Control, 2> both(const std::string& old_lines,
                                            const std::string& new_lines) const {
    return {control(old_style(old_lines)), control(new_style("temperature 300 K\n" + new_lines))};
  }

  /// Parameters that `expected` leaves out must be 0.
  static void expect_parameters(std::span<const double> found, std::vector<double> expected) {
    ASSERT_LE(expected.size(), found.size());
    expected.resize(found.size());
    for (std::size_t i = 0; i < found.size(); ++i) EXPECT_NEAR(found[i], expected[i], 1e-9) << i;
  }

  [[nodiscard]] Job job() const { return read_job({folder}); }

  [[nodiscard]] Job job_with(const std::string& name, const std::string& text) const {
    write(name, text);
    return job();
  }

  /// Whether the job is refused, with `part` in the message.
  [[nodiscard]] testing::AssertionResult refused(std::string_view part) const {
    try {
      read_job({folder});
    } catch (const InputError& error) {
      if (std::string_view(error.what()).find(part) != std::string_view::npos) {
        return testing::AssertionSuccess();
      }
      return testing::AssertionFailure() << error.what();
    }
    return testing::AssertionFailure() << "accepted";
  }

  struct BadFile {
    std::string text, message;
  };

  void expect_refusals(const std::string& name, const std::vector<BadFile>& files) const {
    for (const auto& [text, message] : files) {
      write(name, text);
      EXPECT_TRUE(refused(message)) << "expected: " << message << "\nfor:\n" << text.substr(0, 400);
    }
  }

  std::filesystem::path folder;
};

inline bool mentions(const std::vector<std::string>& warnings, std::string_view part) {
  return std::ranges::any_of(
      warnings, [&](const std::string& line) { return line.find(part) != std::string::npos; });
}

inline std::array<double, 3> components(Vec3d v) { return {v.x, v.y, v.z}; }

using Triple = std::array<double, 3>;
using Counts = std::array<uint32_t, 3>;

}  // namespace tercet::md::dlpoly
