// Forces and stresses against finite differences of the energy, for every form.
#include "md/gradient.hpp"

namespace tercet::md {
namespace {

class Gradient : public GradientTest {
 protected:
  /// Four-atom molecules in general positions, some of them across the cell's faces.
  static Case quartets() {
    Case made = ions(4);
    made.molecule().copies = 8;
    made.molecule().sites = {{0, 12, 0.4}, {1, 12, -0.3}, {0, 12, 0.2}, {1, 12, -0.3}};
    const Cell cell = make_cell(made.system.configuration.cell, Boundary::parallelepiped);
    made.positions() =
        lattice(cell.edges, 2, {{0, 0, 0}, {1.4, 0, 0}, {2, 1.3, 0}, {1.7, 2.1, 1.2}});
    Draws draws(3);
    for (Vec3d& position : made.positions())
      position = cell.wrapped(position + draws.vector(0.2) + Vec3d{3, 3, 3});
    return made;
  }
};
TERCET_ON_EACH_DEVICE(Gradient);

template <class Form>
using Forms = std::vector<std::pair<Form, Parameters>>;

TEST_P(Gradient, Vdw) {
  using enum VdwForm;
  const Forms<VdwForm> forms{{twelve_six, {1e9, 6e5}},
                             {lennard_jones, {100, 3.4}},
                             {cohesive_lennard_jones, {100, 3.4, 0.7}},
                             {n_m, {100, 10, 5, 3.8}},
                             {buckingham, {1e7, 0.32, 3e5}},
                             {born_huggins_meyer, {2000, 3.15, 2.7, 7e4, 8e4}},
                             {hydrogen_bond, {1e9, 6e7}},
                             {morse, {100, 3.8, 1.5}},
                             {morse_twelve, {100, 3.8, 1.5, 1e8}},
                             {shifted_n_m, {100, 12, 6, 3.8, 5.5}},
                             {wca, {100, 3.4, 0.5}},
                             {dpd, {300, 5}},
                             {n_dpd, {300, 6, 3, 5}},
                             {buffered_14_7, {100, 3.8}},
                             {rydberg, {1e4, -2e3, 1}},
                             {zbl, {11, 17}},
                             {zbl_morse, {11, 17, 1, 0.5, 100, 3.8, 1.5}},
                             {zbl_buckingham, {11, 17, 1, 0.5, 1e7, 0.32, 3e5}},
                             {tapered_lennard_jones, {100, 3.4, 4.5}},
                             {tapered_twelve_six, {1e9, 6e5, 4.5}},
                             {tapered_buckingham, {1e7, 0.32, 3e5, 4.5}},
                             {frenkel, {100, 3.4, 5.5}},
                             {sanderson, {100, 4, 1}},
                             {stillinger_weber, {100, 7, 0.6, 3, 4, 0, 1.8}},
                             {table, {}}};
  PairTable gaussian{.spacing = 0.005};
  for (int k = 1; k <= 1300; ++k) {
    const double r = k * gaussian.spacing;
    gaussian.energy.push_back(1e3 * exp(-r * r / 9));
    gaussian.virial.push_back(2 * r * r / 9 * gaussian.energy.back());
  }
  for (const auto& [form, parameters] : forms) {
    for (const bool shift : {false, true}) {
      SCOPED_TRACE(testing::Message() << "form " << static_cast<int>(form) << ", shift " << shift);
      Case made = ions(4);
      made.system.field.vdw = {{{0, 1}, form, parameters, gaussian},
                               {{1, 1}, form, parameters, gaussian}};
      made.settings.interactions.vdw_force_shift = shift;
      expect_gradient(made);
    }
  }
}

TEST_P(Gradient, Coulomb) {
  using enum CoulombMethod;
  std::vector<Electrostatics> methods{{direct, 2},          {distance_dependent, 4},
                                      {force_shifted, 1},   {force_shifted, 1, 0.3},
                                      {reaction_field, 70}, {reaction_field, 70, 0.3}};
  for (const int order : {3, 4, 5, 6, 8, 13, 20})
    methods.push_back({spme, 1.5, 0.5, {20, 21, 24}, order});
  for (const Electrostatics& method : methods) {
    SCOPED_TRACE(testing::Message() << "method " << static_cast<int>(method.method) << ", order "
                                    << method.spline_order);
    Case made = ions(4);
    made.molecule().sites[0].charge = 0.9;
    made.electrostatics() = method;
    expect_gradient(made);
  }
}

TEST_P(Gradient, Bonds) {
  using enum BondForm;
  const Forms<BondForm> forms{{harmonic, {2e4, 1.3}},        {morse, {3e4, 1.3, 2}},
                              {twelve_six, {1e5, 1e4}},      {lennard_jones, {100, 1.3}},
                              {restrained, {2e4, 1.4, 0.1}}, {quartic, {2e4, 1.3, -3e4, 5e4}},
                              {buckingham, {1e6, 0.3, 1e4}}, {coulomb, {0.5}},
                              {fene, {3e3, 2.5, 0.3}},       {mm3, {2e4, 1.3}}};
  for (const auto& [form, parameters] : forms) {
    SCOPED_TRACE(static_cast<int>(form));
    Case made = quartets();
    made.molecule().bonds = {{form, {0, 1}, parameters}, {form, {2, 1}, parameters}};
    if (form == coulomb) made.electrostatics().method = CoulombMethod::force_shifted;
    expect_gradient(made);
  }
}

TEST_P(Gradient, Angles) {
  using enum AngleForm;
  const Forms<AngleForm> forms{{harmonic, {1e4, 1.9}},
                               {quartic, {1e4, 1.9, -4e3, 6e3}},
                               {truncated, {1e4, 1.9, 1.8}},
                               {screened, {1e4, 1.9, 1.5, 2.5}},
                               {screened_vessal, {1e4, 1.9, 1.5, 2.5}},
                               {truncated_vessal, {1e4, 1.9, 2.5, 1.8}},
                               {harmonic_cosine, {1e4, 1.9}},
                               {cosine, {1e4, 0.4, 3}},
                               {mm3_stretch_bend, {1e4, 1.9, 1.1, 1.2}},
                               {stretch_stretch, {1e4, 1.1, 1.2}},
                               {stretch_bend, {1e4, 1.9, 1.1}},
                               {compass, {1e4, 2e4, 3e4, 1.9, 1.1, 1.2}},
                               {mm3, {1e4, 1.9}},
                               {kky, {1e4, 1.9, 2, 1.4}}};
  for (const auto& [form, parameters] : forms) {
    SCOPED_TRACE(static_cast<int>(form));
    Case made = quartets();
    made.molecule().angles = {{form, {0, 1, 2}, parameters}};
    expect_gradient(made);
  }
}

TEST_P(Gradient, Dihedrals) {
  using enum DihedralForm;
  const Forms<DihedralForm> forms{
      {cosine, {1e3, 0.4, 3}},          {harmonic, {1e3, -2.9}}, {harmonic_cosine, {1e3, 0.4}},
      {triple_cosine, {1e3, 2e3, 3e3}}, {ryckaert, {1e3}},       {fluorinated_ryckaert, {1e3}},
      {opls, {5e2, 1e3, 2e3, 3e3, 0.4}}};
  for (const auto& [form, parameters] : forms) {
    SCOPED_TRACE(static_cast<int>(form));
    Case made = quartets();
    made.molecule().dihedrals = {{{form, {0, 1, 2, 3}, parameters}}};
    expect_gradient(made);
  }
}

TEST_P(Gradient, Inversions) {
  using enum InversionForm;
  const Forms<InversionForm> forms{{harmonic, {1e3, 0.3}},
                                   {harmonic_cosine, {1e3, 0.3}},
                                   {planar, {1e3}},
                                   {extended_planar, {1e3, 0.3, 2}},
                                   {calcite, {1e3, 2e3}}};
  for (const auto& [form, parameters] : forms) {
    SCOPED_TRACE(static_cast<int>(form));
    Case made = quartets();
    made.molecule().inversions = {{form, {1, 0, 2, 3}, parameters}};
    expect_gradient(made);
  }
}

TEST_P(Gradient, ExclusionsAndOneFourPairs) {
  for (const CoulombMethod method : {CoulombMethod::spme, CoulombMethod::reaction_field}) {
    Case made = quartets();
    made.molecule().dihedrals = {{{DihedralForm::cosine, {0, 1, 2, 3}, {1e3, 0, 3}}, 0.8, 0.5}};
    made.system.field.vdw = {{{0, 1}, VdwForm::morse, {100, 3, 1}}};
    made.electrostatics() = {method, 2, 0.5, {20, 20, 20}, 6};
    expect_gradient(made);
  }
}

}  // namespace
}  // namespace tercet::md
