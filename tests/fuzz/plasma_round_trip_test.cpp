#include <gtest/gtest.h>

#include "fuzz/dress.hpp"
#include "plasma/equilibrium/eqdsk_file.hpp"
#include "plasma/equilibrium/profile_file.hpp"
#include "plasma/io/reader.hpp"

namespace tercet::fuzz {
namespace {

using namespace plasma;
using Values = std::vector<double>;

TEST(RoundTrip, PlasmaCase) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const auto put = [&](const char* key, const std::string& value) {
      dress.line({dress.any_case(key), "=", value, dress.one_of({"", "# " + dress.accents()})});
    };
    const Values values{dress.real(150, 300), dress.real(0.2, 0.4), dress.real(0.8, 1),
                        dress.real(1, 3),     dress.real(4, 8),     dress.real(1, 3)};
    const bool has_flows = dress.whole(0, 1) == 1;
    put("run", '"' + dress.any_case("turbulence") + '"');
    put("field.zonal_flows", dress.any_case(has_flows ? "true" : "false"));
    dress.line({dress.any_case("[equilibrium]")});
    put("inverse_rho_star", dress.number(values[0]));
    put("a_over_R", dress.number(values[1]));
    put("q", fmt::format("[{}, 0., {}]", dress.number(values[2]), dress.number(values[3])));
    dress.line({dress.any_case("[profiles]")});
    put("R_over_LT", dress.number(values[4]));
    const std::vector settings{dress.any_case("profiles.R_over_Ln=") + dress.number(values[5])};

    const Case read = io::read_case(dress.save(folder, "a run/the case.toml"), settings);
    EXPECT_EQ(read.run, plasma::Run::turbulence);
    EXPECT_EQ(read.field.zonal_flows, has_flows);
    const Case::Equilibrium& shape = read.equilibrium;
    EXPECT_EQ((Values{shape.inverse_rho_star, shape.aspect, shape.q.at(0), shape.q.at(2),
                      read.profiles.temperature_gradient, read.profiles.density_gradient}),
              values);
  });
}

TEST(RoundTrip, Eqdsk) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const std::size_t columns = dress.whole(9, 14);
    const std::size_t rows = dress.whole(9, 14);
    const auto write = [&](std::size_t count) { return dress.column(count, 0.1, 10); };
    dress.line({dress.accents(), "0", std::to_string(columns), std::to_string(rows)});
    const Values header = write(20);
    const Values current_function = write(columns);
    write(3 * columns);
    const Values flux = write(columns * rows);
    const Values q = write(columns);
    dress.line({"3", "0"});
    const Values boundary = write(6);

    const EqdskFile file = read_eqdsk(dress.save(folder, "a shot/g 1"));
    EXPECT_EQ(std::pair(file.columns, file.rows), std::pair(columns, rows));
    EXPECT_EQ(file.current, header[10]);
    EXPECT_EQ(file.current_function, current_function);
    EXPECT_EQ(file.flux, flux);
    EXPECT_EQ(file.q, q);
    EXPECT_EQ(file.boundary.size(), boundary.size() / 2);
  });
}

void expect_temperatures(const std::filesystem::path& path, const Values& places,
                         const Values& kev) {
  TextReader file(path);
  const Measurement read = read_profiles(file).quantities.at(Meaning::ion_temperature);
  EXPECT_EQ(read.coordinate, Meaning::poloidal_flux);
  ASSERT_EQ(read.points.size(), places.size());
  for (std::size_t k = 0; k < places.size(); ++k) {
    EXPECT_EQ(read.points[k].place, places[k]);
    EXPECT_EQ(read.points[k].value, 1000 * kev[k]);
  }
}

TEST(RoundTrip, ProfileTableAndPFile) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const Values places = dress.reals(dress.whole(4, 20), 0, 1);
    const Values kev = dress.reals(places.size(), 0.1, 20);
    const std::string mark = dress.one_of({"", ",", ";"});
    const bool has_units_row = dress.whole(0, 1) == 1;
    dress.line({"#", dress.accents()});
    dress.line({dress.any_case("psi_N") + mark, dress.any_case(has_units_row ? "Ti" : "Ti[keV]")});
    if (has_units_row) dress.line({"-" + mark, dress.any_case("keV")});
    for (std::size_t k = 0; k < kev.size(); ++k)
      dress.line({dress.number(places[k]) + mark}, {kev[k]});
    expect_temperatures(dress.save(folder, "a shot/Ti 1.csv"), places, kev);

    dress.line({std::to_string(kev.size()), dress.any_case("psinorm"), dress.any_case("ti(KeV)"),
                "dti/dpsiN"});
    for (std::size_t k = 0; k < kev.size(); ++k) dress.line({}, {places[k], kev[k], -1});
    expect_temperatures(dress.save(folder, "a shot/p 1"), places, kev);
  });
}

}  // namespace
}  // namespace tercet::fuzz
