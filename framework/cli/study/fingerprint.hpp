#pragma once

#include "cli/study/journal_format.hpp"
#include "host/catalog.hpp"
#include "io/pipeline/pipeline.hpp"
#include "io/prepare/prepare.hpp"
#include "search/cluster.hpp"

namespace flockfit::cli {

/// What must be unchanged for a journal to be resumed. `tables` is null for a problem.
[[nodiscard]] Fingerprint fingerprint_of(std::string_view command, pipeline::Pipeline pipeline,
                                         const host::Catalog& catalog, const data::Tables* tables);

/// Every rank calls it. Throws InputError, naming what differs, unless all have this fingerprint.
void require_same_on_all_ranks(const Fingerprint& fingerprint, search::Cluster& cluster);

}  // namespace flockfit::cli
