// A Ledger in a checkpoint. docs/transport-long-runs.md lists the arrays.
#pragma once

#include "core/io/checkpoint_file.hpp"
#include "core/tell.hpp"
#include "transport/resume/ledger.hpp"
#include "transport/settings.hpp"

namespace tercet::transport {

/// Every rank calls it, and the first one's ledger is written.
void save(const Ledger& ledger, const Settings& settings, CheckpointWriter& file);

/// For a run of `settings`, which may have more events than the earlier one, but no fewer than that
/// has reached.
Ledger restore_ledger(const CheckpointReader& file, const Model& model, const Settings& settings,
                      const Tell& tell);

}  // namespace tercet::transport
