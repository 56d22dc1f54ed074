#include <fmt/format.h>

#include "core/errors.hpp"
#include "scratch.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

/// A slab 10 mm thick, of a material that the file defines.
std::string slab(double density,
                 const char* solid = R"(<box name="slab" x="10" y="900" z="900"/>)") {
  return fmt::format(R"(<gdml>
<materials><material name="stuff0x12" Z="13"><D value="{}"/><atom value="26.98"/></material></materials>
<solids><box name="box" x="1000" y="1000" z="1000"/>{}</solids>
<structure>
<volume name="part0x1"><materialref ref="stuff0x12"/><solidref ref="slab"/></volume>
<volume name="part0x2"><materialref ref="G4_Galactic"/><solidref ref="box"/>
<physvol><volumeref ref="part0x1"/></physvol></volume>
</structure>
<setup name="Default" version="1.0"><world ref="part0x2"/></setup></gdml>)",
                     density, solid);
}

Results irradiate(const Model& model) {
  return run(model, {.gun = {Particle::electron, 100, {-20, 0, 0}, Vec3d{1, 0, 0}}, .events = 5000},
             choose_device(DeviceRequest::cpu));
}

TEST(Load, NamesLoseTheirSuffixAndRepeatsAreNumbered) {
  const Scratch scratch;
  const Model model = load_gdml(scratch.write("a.gdml", slab(2.7)));
  ASSERT_EQ(model.labels.size(), 2U);
  EXPECT_EQ(model.labels[0].name, "part");
  EXPECT_EQ(model.labels[1].name, "part#2");
  EXPECT_EQ(model.materials[model.labels[0].material], "stuff");
}

TEST(Load, OneFileLeavesNoTraceInTheNext) {
  const Scratch scratch;
  const Results first = irradiate(load_gdml(scratch.write("a.gdml", slab(2.7))));
  const Results thin = irradiate(load_gdml(scratch.write("b.gdml", slab(0.27)), 7));
  EXPECT_NEAR(thin.deposit.mean / first.deposit.mean, 0.1, 0.02);
  load_gdml(data_file("hierarchy.gdml"), 0.1);
  EXPECT_THROW(
      load_gdml(scratch.write("c.gdml", slab(1, R"(<box name="slab" x="0" y="1" z="1"/>)"))),
      InputError);
  EXPECT_THROW(
      load_gdml(scratch.write(
          "d.gdml", slab(1, R"(<twistedbox name="slab" PhiTwist="1" x="1" y="2" z="3"/>)"))),
      InputError);
  EXPECT_TRUE(irradiate(load_gdml(scratch.path() / "a.gdml")).volumes == first.volumes);
}

// CTest gives each test a process, so these failures are Geant4's first load.
TEST(Load, AFailedFileLeavesNoSolidsForTheNext) {
  const Scratch scratch;
  EXPECT_THROW(load_gdml(scratch.write("a.gdml", R"(<gdml><solids>
    <box name="slab" x="0.01" y="0.01" z="0.01"/><box name="flat" x="0" y="1" z="1"/></solids>
    <structure><volume name="w"><materialref ref="G4_AIR"/><solidref ref="slab"/></volume></structure>
    <setup name="Default" version="1"><world ref="w"/></setup></gdml>)")),
               InputError);
  // 10 mm of aluminium takes about 1.5 MeV cm²/g from a fast electron.
  EXPECT_NEAR(irradiate(load_gdml(scratch.write("b.gdml", slab(2.7)))).deposit.mean, 4.2, 0.4);
}

TEST(Load, AFileThatFailsInGeant4sSetUpLeavesItUsable) {
  const Scratch scratch;
  std::string text = slab(2.7);
  text.insert(text.find("<setup"), R"(<userinfo><auxiliary auxtype="Region" auxvalue="all">
    <auxiliary auxtype="volume" auxvalue="part0x2"/></auxiliary></userinfo>)");
  text.replace(text.find("part0x1"), 7, "sheet");
  text.replace(text.find("part0x1"), 7, "sheet");
  for (int turn = 0; turn < 2; ++turn) {
    EXPECT_THROW(load_gdml(scratch.write("a.gdml", text)), InputError);
    EXPECT_NEAR(irradiate(load_gdml(scratch.write("b.gdml", slab(2.7)))).deposit.mean, 4.2, 0.4);
  }
}

TEST(Load, ASolidThatCannotBeNavigatedIsNamed) {
  const Scratch scratch;
  const auto complaint = [&](const std::string& solids) -> std::string {
    try {
      load_gdml(scratch.write("a.gdml", slab(1, solids.c_str())));
    } catch (const InputError& error) {
      return error.what();
    }
    return "";
  };
  const std::string screw = R"(<twistedbox name="screw" PhiTwist="1" x="1" y="2" z="3"/>)";
  for (
      const char* user :
      {R"(<union name="slab"><first ref="box"/><second ref="screw"/></union>)",
       R"(<scaledSolid name="slab"><solidref ref="screw"/><scale x="1" y="2" z="3"/></scaledSolid>)",
       R"(<multiUnion name="slab"><multiUnionNode><solid ref="screw"/></multiUnionNode></multiUnion>)"}) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "'screw' is a G4TwistedBox", complaint(screw + user));
  }
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "'slab': its facets leave a hole", complaint(R"(
    </solids><define><position name="o"/><position name="x" x="9"/><position name="y" y="9"/>
    <position name="z" z="9"/></define><solids><tessellated name="slab">
    <triangular vertex1="o" vertex2="y" vertex3="x"/><triangular vertex1="o" vertex2="x" vertex3="z"/>
    <triangular vertex1="o" vertex2="z" vertex3="y"/></tessellated>)"));
}

/// What 10 MeV photons along the z axis leave in the lead daughters of an empty mother.
double deposit_in_cell(const std::string& solid, const std::string& daughters) {
  const Scratch scratch;
  const Model model = load_gdml(scratch.write("a.gdml", fmt::format(R"(<gdml>
<solids><box name="box" x="900" y="900" z="900"/><{0} name="mother"/><{0} name="cell"/></solids>
<structure>
<volume name="cell"><materialref ref="G4_Pb"/><solidref ref="cell"/></volume>
<volume name="air"><materialref ref="G4_AIR"/><solidref ref="cell"/></volume>
<volume name="mother"><materialref ref="G4_Galactic"/><solidref ref="mother"/>{1}</volume>
<volume name="world"><materialref ref="G4_Galactic"/><solidref ref="box"/>
<physvol><volumeref ref="mother"/></physvol></volume>
</structure>
<setup name="Default" version="1.0"><world ref="world"/></setup></gdml>)",
                                                                    solid, daughters)));
  const Settings settings{.gun = {Particle::photon, 10, {0, 0, -200}, Vec3d{0, 0, 1}},
                          .events = 200};
  return run(model, settings, choose_device(DeviceRequest::cpu)).volumes[0].value.mean;
}

constexpr const char* cube = R"(box x="200" y="200" z="200")";

TEST(Load, ABeamAlongASeamOrAnAxisMeetsTheCells) {
  const std::string drum = R"(tube rmax="100" z="200" deltaphi="360" aunit="deg")";
  const auto replica = [](const char* axis, const char* width) {
    return fmt::format(R"(<replicavol number="4"><volumeref ref="cell"/><replicate_along_axis>
      <direction {}="1"/><width {}/></replicate_along_axis></replicavol>)",
                       axis, width);
  };
  const auto division = [](const char* axis, const char* unit) {
    return fmt::format(
        R"(<divisionvol axis="{}" number="4" unit="{}"><volumeref ref="cell"/></divisionvol>)",
        axis, unit);
  };
  EXPECT_GT(deposit_in_cell(cube, replica("x", R"(value="50" unit="mm")")), 9.5);
  EXPECT_GT(deposit_in_cell(drum, replica("phi", R"(value="90" unit="deg")")), 9.5);
  EXPECT_GT(deposit_in_cell(cube, division("kYAxis", "mm")), 9.5);
  EXPECT_GT(deposit_in_cell(drum, division("kPhi", "deg")), 9.5);
}

TEST(Load, TheLastOfOverlappingDaughtersWins) {
  const std::string lead = R"(<physvol><volumeref ref="cell"/></physvol>)";
  const std::string air = R"(<physvol><volumeref ref="air"/></physvol>)";
  EXPECT_GT(deposit_in_cell(cube, air + lead), 9.5);
  EXPECT_EQ(deposit_in_cell(cube, lead + air), 0);
}

TEST(Load, RegionsKeepTheirOwnCuts) {
  // Geant4's thresholds for 0.7 mm of lead are 94.7 keV and 1.007 MeV; its floor is 990 eV.
  const Model model = load_gdml(data_file("materials.gdml"));
  const Couple& lead = model.physics.couples[medium_of(model, "Pb").couple];
  EXPECT_NEAR(lead.photon_cut, 0.0947, 1e-4);
  EXPECT_NEAR(lead.electron_cut, 1.007, 1e-3);
  EXPECT_NEAR(model.physics.couples[medium_of(model, "Si_fine").couple].photon_cut, 990e-6, 1e-9);
}

}  // namespace
}  // namespace tercet::transport
