#include "transport/geant4/load.hpp"

#include <fmt/format.h>

#include <G4ProductionCuts.hh>
#include <G4Region.hh>
#include <G4RegionStore.hh>

#include "core/errors.hpp"
#include "transport/geant4/gdml_outline.hpp"
#include "transport/geant4/import_model.hpp"
#include "transport/geant4/session.hpp"

namespace tercet::transport {
namespace {

void warn_of_missing_cuts(Session& session) {
  for (const G4Region* region : *G4RegionStore::GetInstance()) {
    const G4ProductionCuts* cuts = region->GetProductionCuts();
    if (Session::is_built_in(*region) || cuts == nullptr) continue;
    if (cuts->GetProductionCut("gamma") > 0 && cuts->GetProductionCut("e-") > 0) continue;
    session.warn(
        fmt::format("region '{}' lacks a gamcut or an ecut, so that cut is zero, as in Geant4, and "
                    "the run is slow",
                    std::string_view(region->GetName())));
  }
}

}  // namespace

Model load_gdml(const std::filesystem::path& file, double cut) {
  return load_marked_gdml(file, cut).model;
}

std::string digest_of_gdml(const std::filesystem::path& file) { return GdmlOutline(file).digest(); }

MarkedModel load_marked_gdml(const std::filesystem::path& file, double cut) {
  if (!(cut >= 0) || cut > 1e9) {
    throw InputError(fmt::format("cut: found {:g} mm, expected a length from 0 to 1000 km", cut));
  }
  const GdmlOutline outline(file);
  const Hush hush;
  Session& session = Session::instance();
  MarkedModel marked{.digest = outline.digest()};
  Model& model = marked.model;
  try {
    ImportedGeometry imported = import_geometry(session.read(file));
    for (const std::string& warning : outline.warnings()) session.warn(warning);
    warn_of_missing_cuts(session);
    session.build_tables(cut);
    model = import_model(imported);
    for (const LabelOrigin& label : imported.labels)
      marked.sensitive.push_back(session.is_sensitive(label.volume));
  } catch (const InputError& error) {
    throw InputError(outline.locate(error.what()));
  } catch (const std::logic_error& error) {
    // As when Geant4 sizes a vector by a count that is missing.
    throw InputError(
        fmt::format("{}: Geant4 failed on this file ({}); check it against the GDML schema",
                    file.string(), error.what()));
  }
  model.envelopes = choose_envelopes(model.geometry, model.physics);
  model.warnings = session.take_warnings();
  return marked;
}

}  // namespace tercet::transport
