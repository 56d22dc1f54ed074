#include "transport/geant4/import_elements.hpp"

#include <fmt/format.h>

#include <G4NistManager.hh>
#include <G4PhysicalConstants.hh>
#include <G4Physics2DVector.hh>
#include <G4ScreeningMottCrossSection.hh>
#include <algorithm>

#include "core/errors.hpp"
#include "transport/geant4/private_data.hpp"
#include "transport/geant4/processes.hpp"

namespace tercet::transport {
namespace {

namespace held = held_by_geant4;

constexpr int heaviest_element = 100;

/// The photoelectric cross sections of an atom's shells. At low energies Geant4 has tables. Above
/// them it has two sets of fits, each a first energy and then a row for each shell: its binding
/// energy, and a polynomial in 1/E for the sum up to that shell.
class ShellData {
 public:
  explicit ShellData(int z)
      : z_(z), low_(held::shell_fits_low()[z]), high_(held::shell_fits_high()[z]) {}

  [[nodiscard]] std::size_t count() const {
    return static_cast<std::size_t>(std::max(held::shell_counts()[z_], 1));
  }
  [[nodiscard]] double binding_energy(std::size_t shell) const { return (*high_)[1 + row * shell]; }

  /// The chance of a shell, given that no earlier one is chosen.
  [[nodiscard]] double chance(std::size_t shell, double energy) const {
    double own = 0;
    double rest = 0;
    if (energy >= low_->front()) {
      const double earlier = shell > 0 ? fitted_sum(shell - 1, energy) : 0;
      own = fitted_sum(shell, energy) - earlier;
      rest = fitted_sum(count() - 1, energy) - earlier;
    } else {
      own = tabulated(shell, energy);
      const auto* totals =
          energy >= binding_energy(0) ? held::shell_tables() : held::totals_below_k_edge();
      rest = totals->GetElementData(z_)->Value(energy);
      for (std::size_t earlier = 0; earlier < shell; ++earlier) rest -= tabulated(earlier, energy);
    }
    return rest > 0 ? std::clamp(own / rest, 0.0, 1.0) : 1;
  }

 private:
  static constexpr std::size_t row = 7;

  [[nodiscard]] double fitted_sum(std::size_t shell, double energy) const {
    const std::vector<double>& fits = energy >= high_->front() ? *high_ : *low_;
    double sum = 0;
    for (std::size_t term = row; term > 1; --term) sum = sum / energy + fits[row * shell + term];
    return sum;
  }

  [[nodiscard]] double tabulated(std::size_t shell, double energy) const {
    if (energy <= binding_energy(shell)) return 0;
    return held::shell_tables()->GetValueForComponent(z_, shell, energy);
  }

  int z_;
  const std::vector<double>* low_;
  const std::vector<double>* high_;
};

Slice add_shells(int z, Physics& physics) {
  const ShellData data(z);
  const Slice shells{static_cast<uint32_t>(physics.shells.size()),
                     static_cast<uint32_t>(data.count())};
  for (std::size_t shell = 0; shell < data.count(); ++shell) {
    const double binding = data.binding_energy(shell);
    physics.shells.push_back({static_cast<float>(binding), physics.next_number()});
    if (shell + 1 == data.count()) break;
    for (uint32_t i = 0; i < ShellGrid::points; ++i) {
      // Just clear of the edge, where Geant4's tables and fits may not have begun.
      const double energy = binding * std::max(ShellGrid::point(i), 1.001);
      physics.numbers.push_back(static_cast<float>(data.chance(shell, energy)));
    }
  }
  return shells;
}

BremsstrahlungTable add_bremsstrahlung(int z, Physics& physics) {
  const G4Physics2DVector& data = *held::seltzer_berger()[z];
  const auto add = [&](std::size_t count, auto value) {
    const Slice slice{physics.next_number(), static_cast<uint32_t>(count)};
    for (std::size_t i = 0; i < count; ++i) physics.numbers.push_back(static_cast<float>(value(i)));
    return slice;
  };
  const std::size_t columns = data.GetLengthX();
  const std::size_t rows = data.GetLengthY();
  const auto peak = [&](std::size_t row) {
    double largest = 0;
    for (std::size_t i = 0; i < columns; ++i) largest = std::max(largest, data.GetValue(i, row));
    return largest;
  };
  return {
      add(columns, [&](std::size_t i) { return data.GetX(i); }),
      add(rows, [&](std::size_t i) { return data.GetY(i); }),
      add(rows * columns, [&](std::size_t i) { return data.GetValue(i % columns, i / columns); })
          .first,
      add(rows, peak).first};
}

std::array<FormFactorTerm, 3> form_factor(int z) {
  // The fit's variable is (sin(theta/2) / wavelength)^2, in 1/cm^2.
  constexpr double to_fit = square(CLHEP::cm / (CLHEP::h_Planck * CLHEP::c_light)) / 2;
  const auto term = [&](const auto& weight, const auto& scale, const auto& power) {
    return FormFactorTerm{static_cast<float>(weight[z]), static_cast<float>(scale[z] * to_fit),
                          static_cast<float>(power[z])};
  };
  return {term(held::form_weight_0(), held::form_scale_0(), held::form_power_0()),
          term(held::form_weight_1(), held::form_scale_1(), held::form_power_1()),
          term(held::form_weight_2(), held::form_scale_2(), held::form_power_2())};
}

/// R^2 / (6 (hbar c)^2), for a radius R of 1.27 A^0.27 fm, or 0.85 fm for the proton.
float nuclear_size(int z) {
  return static_cast<float>(z == 1 ? 3.097e-6
                                   : 6.937e-6 * square(G4NistManager::Instance()->GetA27(z)));
}

/// Geant4 has the ratio for fast electrons, which it gives to positrons too.
uint32_t add_mott_ratio(int z, Physics& physics) {
  G4ScreeningMottCrossSection mott;
  mott.Initialise(G4Electron::Definition(), 1);
  mott.SetupKinematic(CLHEP::GeV, z);
  const uint32_t first = physics.next_number();
  for (uint32_t i = 0; i < mott_points; ++i) {
    const double root_versine = std::sqrt(2.0) * i / (mott_points - 1);
    physics.numbers.push_back(static_cast<float>(mott.RatioMottRutherfordCosT(root_versine)));
  }
  return first;
}

}  // namespace

uint32_t import_element(const G4Element& element, Physics& physics) {
  const int z = element.GetZasInt();
  if (z > heaviest_element) {
    throw InputError(fmt::format("element '{}' has Z = {}, and the physics data end at {}",
                                 std::string_view(element.GetName()), z, heaviest_element));
  }
  if (held::shell_fits_high()[z] == nullptr || held::seltzer_berger()[z] == nullptr) {
    throw InputError("the physics list lacks Livermore's photoelectric or Seltzer-Berger's model");
  }
  G4VEmModel* absorption = find_process<G4VEmProcess>(Particle::photon, "phot").EmModel(0);
  const auto barns = [&](double energy) {
    return absorption->ComputeCrossSectionPerAtom(G4Gamma::Definition(), energy, z) / CLHEP::barn;
  };
  physics.elements.push_back({
      .z = static_cast<float>(z),
      .cube_root_z = static_cast<float>(std::cbrt(z)),
      .log_z = static_cast<float>(std::log(element.GetZ())),
      .coulomb_correction = static_cast<float>(element.GetfCoulomb()),
      .photoelectric = physics.add_edge_table(barns),
      .shells = add_shells(z, physics),
      .form_factor = form_factor(z),
      .bremsstrahlung = add_bremsstrahlung(z, physics),
      .nuclear_size = nuclear_size(z),
      .mott = add_mott_ratio(z, physics),
  });
  return static_cast<uint32_t>(physics.elements.size() - 1);
}

}  // namespace tercet::transport
