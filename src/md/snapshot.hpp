// A simulation in a checkpoint. Rounding depends on the pair list, so the positions at which that
// was built are saved too, and it is built from them again.
#pragma once

#include "core/io/checkpoint_file.hpp"
#include "md/model.hpp"
#include "md/relax/log.hpp"
#include "md/state.hpp"

namespace tercet::md {

struct Snapshot {
  Cargo cargo;
  Globals globals{};
  uint32_t list_capacity = 0;
  uint32_t list_lifetime = 1;
  bool has_list = false;  ///< that the next step may be made to keep
  PairHistogram histogram;
  RelaxationTotals relaxation;
};

void write_snapshot(CheckpointWriter& writer, const Model& model, const comm::Group& ranks,
                    Snapshot snapshot);

/// `snapshot` comes as the run's first step has it, with the same block of atoms and bodies.
void read_snapshot(const CheckpointReader& reader, const Model& model, const comm::Group& ranks,
                   Snapshot& snapshot);

}  // namespace tercet::md
