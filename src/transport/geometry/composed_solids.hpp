// Solids that need no shape of their own.
#pragma once

#include "transport/geometry/solid_store.hpp"

namespace tercet::transport {

/// The part of an ellipsoid between two planes that are within its reach.
Solid ellipsoid(SolidStore& store, Vec3d semi_axes, double z_low, double z_high);

Solid elliptical_tube(SolidStore& store, Vec3d half);

/// The semi-axes are slope (apex - z), for |z| < half_z <= apex.
Solid elliptical_cone(SolidStore& store, double x_slope, double y_slope, double apex,
                      double half_z);

/// A tube whose ends pass through its axis at -+half_z, with these outward normals.
Solid cut_tube(SolidStore& store, double inner, double outer, double half_z, const Wedge& wedge,
               Vec3d low_normal, Vec3d high_normal);

/// The square of a hyperboloid's radius is waist^2 + (slope z)^2.
struct Hyperbola {
  double waist, slope;
};
Solid hyperbolic_tube(SolidStore& store, Hyperbola inner, Hyperbola outer, double half_z);

Solid tetrahedron(SolidStore& store, const std::array<Vec3d, 4>& vertices);

/// Four vertices at -half_z and then four at +half_z, clockwise from above. Some may coincide.
Solid arb8(SolidStore& store, const std::array<Vec3d, 8>& vertices);

/// A union in a tree of guards, so that a question goes only to the parts nearby.
Csg multi_union(SolidStore& store, std::vector<Csg> parts);

}  // namespace tercet::transport
