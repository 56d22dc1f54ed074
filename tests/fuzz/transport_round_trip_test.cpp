#include <gtest/gtest.h>

#include "fuzz/dress.hpp"
#include "transport/input/field_table.hpp"
#include "transport/input/hepmc_reader.hpp"

namespace tercet::fuzz {
namespace {

using namespace transport;
using Values = std::vector<double>;

TEST(RoundTrip, FieldMap) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    const std::size_t radii = dress.whole(2, 5);
    const std::size_t heights = dress.whole(2, 5);
    const Values tesla = dress.reals(radii * heights, -4, 4);
    const std::string mark = dress.one_of({"", ",", ";"});
    dress.line({"#", dress.accents()});
    dress.line({dress.any_case("r[cm]") + mark, dress.any_case("z[m]") + mark,
                dress.any_case("Br[T]") + mark, dress.any_case("Bz[T]")});
    for (std::size_t k = tesla.size(); k-- > 0;) {
      const auto cell = [&](std::size_t value) {
        return dress.number(static_cast<double>(value)) + mark;
      };
      dress.line({cell(k / heights), cell(k % heights), cell(0)}, {tesla[k]});
    }

    const FieldMap map = read_field_map(dress.save(folder, "a magnet/the map.txt"));
    EXPECT_EQ(map.extent.high.x, 10 * (radii - 1));
    EXPECT_EQ(map.extent.high.z, 1000 * (heights - 1));
    ASSERT_EQ(map.points.size(), tesla.size());
    for (std::size_t k = 0; k < tesla.size(); ++k)
      EXPECT_EQ(map.points[k].tesla.z, static_cast<float>(tesla[k]));
  });
}

TEST(RoundTrip, Hepmc) {
  for_each_dress([](Dress& dress, const Scratch& folder) {
    std::vector<Values> particles(dress.whole(1, 9));
    dress.line({"#", dress.accents()});
    dress.line({dress.any_case("HepMC::Asciiv3-START_EVENT_LISTING")});
    dress.line({dress.any_case("E"), "7", "0", std::to_string(particles.size())});
    dress.line({dress.any_case("U"), dress.any_case("MEV"), dress.any_case("MM")});
    for (std::size_t k = 0; k < particles.size(); ++k) {
      const Values& p = particles[k] = dress.reals(4, -1e4, 1e4);
      dress.line({dress.any_case("P"), std::to_string(k + 1), "0", "22", dress.number(p[0]),
                  dress.number(p[1]), dress.number(p[2]), dress.number(p[3]), "0", "1"});
    }
    dress.line({dress.any_case("HepMC::Asciiv3-END_EVENT_LISTING")});

    HepmcReader reader(dress.save(folder, "a sample/the events.hepmc"));
    const GeneratedEvent event = reader.next().value();
    EXPECT_EQ(event.number, 7);
    std::vector<Values> read;
    read.reserve(event.particles.size());
    for (const FinalParticle& p : event.particles)
      read.push_back({p.momentum.x, p.momentum.y, p.momentum.z, p.energy});
    EXPECT_EQ(read, particles);
    EXPECT_FALSE(reader.next());
  });
}

}  // namespace
}  // namespace tercet::fuzz
