#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/keys.hpp"
#include "data/schema.hpp"
#include "host/parameter.hpp"

namespace flockfit::model {

/// One parameter of a model, which has a single value or one for each feature.
struct ParameterBlock {
  /// "gamma", "sigma", or "rbf.sigma" for a part of a kernel.
  std::string name;
  bool per_feature = false;
  /// Its values are at the positions [first, first + size) of the flat view.
  std::size_t first = 0;
  std::size_t size = 1;
};

/// The hyperparameters of an LS-SVM, as blocks and as a flat list of single numbers, each with its own range.
/// Candidates, gradients and encodings use the flat order.
class ParameterSpace {
 public:
  ParameterSpace() = default;

  /// `ranges` override the defaults; those that name no parameter here are ignored. Throws InputError for a range that
  /// includes a forbidden value.
  ParameterSpace(const host::Parameter& ridge, std::span<const host::Parameter> kernel,
                 std::span<const data::Feature> features, const Ranges& ranges);

  [[nodiscard]] const std::vector<ParameterBlock>& blocks() const { return blocks_; }
  /// Gamma: the system matrix is K + I / gamma.
  [[nodiscard]] const ParameterBlock& ridge() const { return blocks_.front(); }
  /// In the order of `host::Kernel::parameters`.
  [[nodiscard]] std::span<const ParameterBlock> kernel_blocks() const { return std::span(blocks_).subspan(1); }
  [[nodiscard]] const ParameterBlock& block_of(std::size_t position) const;

  /// Its names, such as "sigma[cement]", are for output and for plugins. Use the blocks to learn the structure.
  [[nodiscard]] const std::vector<host::Parameter>& flat() const { return flat_; }
  [[nodiscard]] std::size_t size() const { return flat_.size(); }
  [[nodiscard]] const host::Parameter& operator[](std::size_t position) const { return flat_[position]; }

  void set_range(std::size_t position, Range range);
  /// Clamps the start to the parameter's range.
  void set_start(std::size_t position, double start);

  /// How many of the single numbers are not fixed.
  [[nodiscard]] std::size_t searched() const;

  /// As `searched`, but a feature counts once however many values it has, since a second width for the same feature
  /// fits little more noise.
  [[nodiscard]] std::size_t degrees_of_freedom() const;

 private:
  std::vector<ParameterBlock> blocks_;
  std::vector<host::Parameter> flat_;
};

/// Whether the parameter is searched on a logarithmic scale.
[[nodiscard]] bool spans_ratios(const host::Parameter& parameter);

/// Interpolates on the scale of the search: `low` at a share of 0 and `high` at 1. Other shares extrapolate.
[[nodiscard]] double value_at_share(const host::Parameter& parameter, double share);

/// The inverse of `value_at_share`.
[[nodiscard]] double share_at_value(const host::Parameter& parameter, double value);

/// As `value_at_share`, but rounded if the parameter is a whole number.
[[nodiscard]] double rounded_at_share(const host::Parameter& parameter, double share);

}  // namespace flockfit::model
