// DL_POLY's choice of the Ewald splitting and mesh for a precision.
#pragma once

namespace tercet::md::dlpoly {

/// Also the damping of a shifted or reaction field. Not finite if the precision is too coarse.
double ewald_alpha(double precision, double cutoff);

/// The points needed across a cell's `width`. Not finite if the precision is too coarse.
double mesh_points(double precision, double cutoff, double width);

}  // namespace tercet::md::dlpoly
