// The keys of a new-style CONTROL. Those that only dlpoly-py or earlier releases use are included.
#pragma once

#include "md/dlpoly/control_styles.hpp"

namespace tercet::md::dlpoly::new_style {

// clang-format off

/// The keys that begin with io_file_ are supported too.
inline constexpr auto supported = std::to_array<Word>({
    {"title"}, {"random_seed"}, {"restart"}, {"nfold"}, {"ignore_config_indices"}, {"fixed_com"},
    {"time_run"}, {"time_job"}, {"time_close"}, {"timestep"}, {"timestep_variable"},
    {"timestep_variable_min_dist"}, {"timestep_variable_max_dist"}, {"timestep_variable_max_delta"},
    {"time_equilibration"}, {"record_equilibration"}, {"rescale_frequency"}, {"regauss_frequency"},
    {"equilibration_force_cap"},
    {"temperature"}, {"pressure_hydrostatic"}, {"pressure_perpendicular"}, {"pressure_tensor"},
    {"ensemble"}, {"ensemble_method"}, {"ensemble_thermostat_coupling"},
    {"ensemble_thermostat_friction"}, {"ensemble_thermostat_softness"},
    {"ensemble_barostat_coupling"}, {"ensemble_barostat_friction"}, {"ensemble_semi_isotropic"},
    {"ensemble_semi_orthorhombic"}, {"ensemble_tension"},
    {"cutoff"}, {"vdw_cutoff"}, {"vdw_method"}, {"vdw_mix_method"}, {"vdw_force_shift"},
    {"coul_method"}, {"coul_dielectric_constant"}, {"coul_damping"}, {"coul_precision"},
    {"spme_precision"}, {"spme_alpha"}, {"spme_kvec"}, {"spme_nsplines"},
    {"shake_tolerance"}, {"shake_max_iter"},
    {"print_frequency"}, {"stats_frequency"}, {"stack_size"}, {"data_dump_frequency"},
    {"io_statis_yaml"}, {"io_rdf_yaml"},
    {"traj_calculate"}, {"traj_key"}, {"traj_start"}, {"traj_interval"},
    {"rdf_calculate"}, {"rdf_print"}, {"rdf_frequency"}, {"rdf_binsize"},
    {"zden_calculate"}, {"zden_print"}, {"zden_frequency"}, {"zden_binsize"},
    {"metal_sqrtrho"}, {"coul_extended_exclusion"}, {"rlx_tol"}, {"rlx_cgm_step"},
    {"minimisation_criterion"}, {"minimisation_tolerance"}, {"minimisation_step_length"},
    {"minimisation_frequency"}, {"reset_temperature_interval"},
    {"impact_part_index"}, {"impact_energy"}, {"impact_time"}, {"impact_direction"},
    {"pseudo_thermostat_method"}, {"pseudo_thermostat_width"}, {"pseudo_thermostat_temperature"},
    {"defects_calculate"}, {"defects_start"}, {"defects_interval"}, {"defects_distance"},
    {"defects_backup"},
    {"displacements_calculate"}, {"displacements_start"}, {"displacements_interval"},
    {"displacements_distance"},
    {"msd_calculate"}, {"msd_start"}, {"msd_frequency"},
    {"vaf_calculate"}, {"vaf_print"}, {"vaf_frequency"}, {"vaf_binsize"}, {"vaf_averaging"},
});

/// These would change the physics, unless they are off.
inline constexpr auto refused = std::to_array<Feature>({
    {"simulation_method", "methods other than md"},
    {"polarisation_model", "polarisation"},
    {"ttm_calculate", "the two-temperature model"},
    {"replay", "replaying a trajectory"},
    {"plumed", "PLUMED"},
    {"dftb", "DFTB+"},
    {"spme_kvec_spacing", "a grid given by its spacing; give spme_kvec or spme_precision"},
});

/// These ask for output that does not affect the run, unless they are off.
inline constexpr auto missing_outputs = std::to_array<Feature>({
    {"coord_calculate", "coordination numbers"},
    {"adf_calculate", "angular distributions"},
    {"analyse_all", "intramolecular distributions"},
    {"analyse_bonds", "distributions of bonds"},
    {"analyse_angles", "distributions of angles"},
    {"analyse_dihedrals", "distributions of dihedrals"},
    {"analyse_inversions", "distributions of inversions"},
    {"print_probability_distribution", "intramolecular distributions"},
    {"correlation_observable", "correlations"},
    {"currents_calculate", "CURRENTS"},
    {"heat_flux", "HEATFLUX"},
    {"write_per_particle", "per-particle energies and stresses"},
    {"print_per_particle_contrib", "per-particle energies and stresses"},
    {"rdf_error_analysis", "error bars for the RDF"},
    {"output_energy", "the extra energy report"},
    {"io_write_ascii_revive", "REVIVE as text"},
    {"io_units_scheme", "OUTPUT in other units"},
    {"timer_yaml_file", "timings as YAML"},
});

/// These tune DL_POLY's own algorithms, or features that another key has to switch on.
inline constexpr auto ignored = std::to_array<Word>({
    {"density_variance"}, {"subcell_threshold"}, {"padding"}, {"initial_minimum_separation"},
    {"quaternion_max_iter"}, {"quaternion_tol"}, {"strict_checks"}, {"unsafe_comms"},
    {"print_topology_info"}, {"print_level"}, {"timer_depth"}, {"time_depth"}, {"timer_per_mpi"},
    {"unit_test"}, {"dftb_test"},
    {"io_read_method"}, {"io_read_readers"}, {"io_read_batch_size"}, {"io_read_buffer_size"},
    {"io_read_error_check"}, {"io_read_ascii_revold"}, {"io_write_method"}, {"io_write_writers"},
    {"io_write_batch_size"}, {"io_write_buffer_size"}, {"io_write_sorted"},
    {"io_write_error_check"}, {"io_write_netcdf_format"}, {"io_units_|"},
    {"metal_direct"}, {"msd_print"},
    {"ensemble_dpd_order"}, {"ensemble_dpd_drag"}, {"evb_num_ff"}, {"ttm_|"}, {"plumed_|"},
    {"polarisation_thole"}, {"polarisation"}, {"replay_calculate_forces"},
    {"coord_ops"}, {"coord_start"}, {"coord_interval"}, {"adf_frequency"}, {"adf_precision"},
    {"analyse_frequency|"}, {"analyse_num_bins|"}, {"analyse_max_dist"},
    {"correlation_blocks"}, {"correlation_block_points"}, {"correlation_window"},
    {"correlation_dump_frequency"}, {"rdf_error_analysis_blocks"},
});

// clang-format on

}  // namespace tercet::md::dlpoly::new_style
