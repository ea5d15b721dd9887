// Which columns are of use as features, as their training cells show.
#pragma once

#include <span>

#include "io/prepare/columns.hpp"

namespace flockfit::data {

/// Whether the columns are all that a model has, or stand beside the lags of a series.
enum class Use { alone, beside_lags };

/// The features that are left when constant, identifier and free-text columns are taken out, with a note on those and
/// on missing cells. Looks at these rows and no others.
[[nodiscard]] std::vector<Feature> screen_features(const std::vector<Offer>& offers, const Indices& rows, Use use,
                                                   Notes& notes);

/// The columns that `screen_features` would keep for a plain table.
[[nodiscard]] std::vector<const Column*> usable_columns(const std::vector<Offer>& offers, const Indices& rows);

/// Throws InputError if there is nothing to learn from these targets.
void require_varying_target(std::span<const double> targets, const Table& table, const std::string& name);

}  // namespace flockfit::data
