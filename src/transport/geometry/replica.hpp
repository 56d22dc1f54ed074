#pragma once

#include "transport/geometry/solid_store.hpp"

namespace tercet::transport {

/// A mother cut into equal slices.
struct Replication {
  enum class Axis : uint8_t { x, y, z, radius, azimuth };

  Axis axis;
  int count;
  double width;
  double offset;  ///< where the first slice starts; slices along x, y and z are centred instead
};

struct ReplicaCell {
  Solid solid;
  Transform frame;
};

/// One slice. As in Geant4 its shape comes from the mother, whatever solid the file gives it.
ReplicaCell replica_cell(SolidStore& store, const Solid& mother, const Replication& replication,
                         int copy);

}  // namespace tercet::transport
