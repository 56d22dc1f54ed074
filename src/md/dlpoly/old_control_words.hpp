// The directives of an old-style CONTROL that Tercet knows but does not act on.
#pragma once

#include "md/dlpoly/control_styles.hpp"

namespace tercet::md::dlpoly::old_style {

/// These would change the physics, unless `off` follows.
inline constexpr auto refused = std::to_array<Feature>({
    {"polar|isation", "polarisation"},
    {"poiss|on", "the Poisson solver"},
    {"psolv|er", "the Poisson solver"},
    {"hke|", "the Hautman-Klein Ewald sum"},
    {"ttm|", "the two-temperature model"},
    {"replay|", "replaying a trajectory"},
    {"plumed|", "PLUMED"},
    {"evb|", "the empirical valence bond method"},
    {"dftb_driver", "DFTB+"},
    {"bpd|", "bias potential dynamics"},
    {"tad|", "temperature-accelerated dynamics"},
    {"neb|", "nudged elastic bands"},
    {"metafreeze|", "metadynamics"},
    {"free|", "free-energy integration"},
    {"excite|", "solvation-induced spectral shifts"},
    {"switch|", "solvent relaxation"},
    {"pimd|", "path integrals"},
    {"l_org", "shifting CONFIG in place of a run"},
    {"l_scl", "scaling CONFIG in place of a run"},
    {"l_his", "converting CONFIG to HISTORY in place of a run"},
    {"l_trm", "stopping once the input is read"},
});

/// These ask for output that does not affect the run.
inline constexpr auto missing_outputs = std::to_array<Feature>({
    {"coord|ination", "coordination numbers"},
    {"adf|", "angular distributions"},
    {"ana|lyse", "intramolecular distributions"},
    {"currents|", "CURRENTS"},
    {"heat_flux", "HEATFLUX"},
    {"pp_dump", "per-particle energies and stresses"},
    {"solva|tion", "solvation energies"},
    {"decomp|ose", "the decomposition of the energy"},
    {"l_eng", "the extra energy report"},
    {"l_rout", "REVIVE as text"},
    {"l_vdw", "the tables of the vdw potentials"},
});

/// These tune DL_POLY's own algorithms.
inline constexpr auto ignored = std::to_array<Word>({
    {"densvar|"},    {"pad|ding"},          {"rpad|"},      {"delr|"},        {"subcell|"},
    {"slab|"},       {"mult|iple"},         {"prim|ary"},   {"all|"},         {"integrat|or"},
    {"quater|nion"}, {"mxquat|"},           {"time_depth"}, {"time_per_mpi"}, {"app_test"},
    {"l_fast"},      {"l_print"},           {"l_rin"},      {"l_tim"},        {"l_tor"},
    {"l_dis"},       {"<dlpoly.control.|"},  // a stray line in every old-style file from dlpoly-py
                                             // 0.4
});

/// Likewise, after `no`.
inline constexpr auto ignored_negations = std::to_array<Word>({{"top|ology"}, {"link|"}, {"fic|"}});

/// Words that may stand between a directive and its number, or in place of an optional number.
inline constexpr auto fillers = std::to_array<Word>({
    {"every|"},
    {"temp|"},
    {"sampl|"},
    {"collect|"},
    {"step|"},
    {"force|"},
    {"size|"},
    {"data|"},
});

}  // namespace tercet::md::dlpoly::old_style
