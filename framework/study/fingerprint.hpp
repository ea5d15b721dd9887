#pragma once

#include "data/dataset.hpp"
#include "host/catalog.hpp"
#include "pipeline/pipeline.hpp"
#include "search/cluster.hpp"
#include "search/journal_format.hpp"

namespace flockfit::study {

/// What must be unchanged for a journal to be resumed. `tables` is null for a problem.
[[nodiscard]] search::Fingerprint fingerprint_of(std::string_view command, pipeline::Pipeline pipeline,
                                                 const host::Catalog& catalog, const data::Tables* tables);

/// Every rank calls it. Throws InputError, naming what differs, unless all have this fingerprint and release.
void require_same_on_all_ranks(search::Fingerprint fingerprint, search::Cluster& cluster);

}  // namespace flockfit::study
