#include "model/design.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "data/scaling.hpp"
#include "model/bound_kernel.hpp"
#include "model/robust/reweighting.hpp"

namespace flockfit::model {
namespace {

/// Enough rows to tell how large things are, evenly spaced and scaled.
Matrix scaled_glimpse(const Matrix& x, data::Scale scale) {
  const Eigen::Index count = std::min<Eigen::Index>(x.rows(), 500);
  const Matrix rows = x(Eigen::seqN(0, count, x.rows() / count), Eigen::indexing::all);
  return data::scaled(data::learn_scaling(scale, rows), rows);
}

double typical_spread(const Matrix& rows, data::Scale scale) {
  if (scale == data::Scale::standard || scale == data::Scale::power) return 1;
  const double spread = std::sqrt((rows.rowwise() - rows.colwise().mean()).array().square().mean());
  return std::isnormal(spread) ? spread : 1;
}

/// Only gamma times K matters, so its range follows K(x, x), to the nearest power of ten.
host::Parameter default_gamma(const host::Kernel& kernel, const Matrix& rows) {
  KernelValues values;
  for (const host::Parameter& parameter : kernel.parameters()) {
    values.emplace_back(parameter.has(FLOCKFIT_PER_FEATURE) ? rows.cols() : 1, parameter.start);
  }
  const BoundKernel bound(kernel, values);
  Vector diagonal(std::min<Eigen::Index>(rows.rows(), 32));
  for (Eigen::Index i = 0; i < diagonal.size(); ++i) {
    const flockfit_rows row = slice(rows_of(rows), i * rows.rows() / diagonal.size(), 1);
    bound.fill(row, row, &diagonal[i], 1);
  }
  const double size = diagonal.cwiseAbs().mean();
  const double decades = std::isnormal(size) ? std::round(std::log10(size)) : 0;
  return {.name = "gamma",
          .flags = FLOCKFIT_LOGARITHMIC,
          .low = std::pow(10.0, -3 - decades),
          .high = std::pow(10.0, 6 - decades),
          .start = std::pow(10.0, 1 - decades),
          .minimum = std::numeric_limits<double>::min(),
          .maximum = std::numeric_limits<double>::max()};
}

/// "sigma" for "sigma[cement]".
std::string family_name(const std::string& name) {
  return name.substr(0, name.find('['));
}

void require_allowed(const host::Parameter& parameter, const std::string& key, Range range) {
  if (range.low > range.high) {
    throw InputError("parameters.{} = [{}, {}] is backwards; put the lower bound first", key, range.low, range.high);
  }
  for (const double value : {range.low, range.high}) {
    if (!std::isfinite(value)) throw InputError("parameters.{} cannot be {}; give a finite number", key, value);
    if (value <= 0 && parameter.minimum > 0) {
      throw InputError("parameters.{} cannot be {}; it must be above 0", key, value);
    }
    if (value < parameter.minimum || value > parameter.maximum) {
      throw InputError("parameters.{} cannot be {}; it must be at {} {}", key, value,
                       value < parameter.minimum ? "least" : "most",
                       std::clamp(value, parameter.minimum, parameter.maximum));
    }
    if (parameter.has(FLOCKFIT_WHOLE) && value != std::round(value)) {
      throw InputError("parameters.{} cannot be {}; it must be a whole number", key, value);
    }
  }
}

void apply_range(const Ranges& ranges, host::Parameter& parameter) {
  auto found = ranges.find(parameter.name);
  if (found == ranges.end()) found = ranges.find(family_name(parameter.name));
  if (found == ranges.end()) return;
  const Range range = found->second;
  require_allowed(parameter, found->first, range);
  parameter.low = range.low;
  parameter.high = range.high;
  if (range.low <= 0) parameter.flags &= ~std::uint32_t{FLOCKFIT_LOGARITHMIC};
  if (range.low <= parameter.start && parameter.start <= range.high) return;
  const double middle = parameter.has(FLOCKFIT_LOGARITHMIC) ? std::sqrt(range.low) * std::sqrt(range.high)
                                                            : range.low / 2 + range.high / 2;
  parameter.start = std::clamp(parameter.has(FLOCKFIT_WHOLE) ? std::round(middle) : middle, range.low, range.high);
}

/// A range as a pipeline writes it, after a conversion that may reverse it.
std::string converted(Range range, double (*convert)(double)) {
  const double first = convert(range.low);
  const double second = convert(range.high);
  if (range.low == range.high) return fmt::format("{:.6g}", first);
  return fmt::format("[{:.6g}, {:.6g}]", std::min(first, second), std::max(first, second));
}

void refuse_foreign_name(const std::string& name, Range range) {
  if (name == "sig2") {
    throw InputError(
        "parameters.sig2 is ambiguous; rbf here is exp(-d^2 / (2 sigma^2)). For LS-SVMlab's exp(-d^2 / (2 sig2)), "
        "write "
        "sigma = {}, which is sqrt(sig2). For exp(-d^2 / sig2), write sigma = {}, which is sqrt(sig2 / 2)",
        converted(range, [](double sig2) { return std::sqrt(sig2); }),
        converted(range, [](double sig2) { return std::sqrt(sig2 / 2); }));
  }
  if (name == "g") {
    throw InputError(
        "parameters.g is the width in LIBSVM's and scikit-learn's exp(-g d^2); rbf here is exp(-d^2 / (2 sigma^2)). "
        "Write sigma = {}, which is 1 / sqrt(2 g)",
        converted(range, [](double g) { return 1 / std::sqrt(2 * g); }));
  }
  if (name == "C" || name == "c") {
    throw InputError("parameters.{} is called gamma here: the system matrix is K + I/gamma. Write gamma = {}", name,
                     converted(range, [](double c) { return c; }));
  }
}

}  // namespace

Indices Candidate::kept_features() const {
  Indices kept;
  for (std::size_t feature = 0; feature < weights.size(); ++feature) {
    if (weights[feature] != 0) kept.push_back(feature);
  }
  return kept;
}

Candidate Design::start() const {
  Candidate candidate{.weights = std::vector<double>(features.size(), 1.0)};
  for (const host::Parameter& parameter : parameters) candidate.parameters.push_back(parameter.start);
  return candidate;
}

Setting::Setting(const Design& design, const Candidate& candidate) : gamma(candidate.parameters.front()), sources{0} {
  Indices owners;
  for (std::size_t feature = 0, column = 0; feature < design.features.size(); ++feature) {
    for (const std::size_t end = column + design.features[feature].columns(); column < end; ++column) {
      if (candidate.weights[feature] == 0) continue;
      columns.push_back(column);
      weights.push_back(candidate.weights[feature]);
      owners.push_back(feature);
    }
  }
  const Indices single{0};
  std::size_t first = 1;
  for (const host::Parameter& parameter : design.kernel->parameters()) {
    const bool per_feature = parameter.has(FLOCKFIT_PER_FEATURE);
    std::vector<double>& own = values.emplace_back();
    for (const std::size_t offset : per_feature ? owners : single) {
      sources.push_back(first + offset);
      own.push_back(candidate.parameters[first + offset]);
    }
    first += per_feature ? design.features.size() : 1;
  }
}

Design make_design(const host::Catalog& catalog, const std::string& kernel, const data::Dataset& dataset,
                   data::Scale scale, const ModelOptions& options, const Ranges& ranges) {
  const Matrix rows = scaled_glimpse(dataset.train.x, scale);
  const host::DataShape shape{static_cast<std::size_t>(rows.cols()), typical_spread(rows, scale)};
  Design design{.kernel = std::make_shared<const host::Kernel>(catalog, kernel, shape),
                .features = dataset.schema.features,
                .scale = scale,
                .options = options};
  design.parameters.push_back(default_gamma(*design.kernel, rows));
  for (const host::Parameter& parameter : design.kernel->parameters()) {
    if (!parameter.has(FLOCKFIT_PER_FEATURE)) {
      design.parameters.push_back(parameter);
      continue;
    }
    for (const data::Feature& feature : design.features) {
      design.parameters.emplace_back(parameter).name += "[" + feature.name + "]";
    }
  }
  for (host::Parameter& parameter : design.parameters) apply_range(ranges, parameter);
  if (options.robust != Robust::none) {
    design.screen = std::make_shared<const Screen>(std::make_shared<const host::Kernel>(catalog, "rbf", shape));
  }
  return design;
}

void require_known_parameters(const Ranges& ranges, const std::vector<const Design*>& designs) {
  std::vector<std::string> known;
  for (const Design* design : designs) {
    for (const host::Parameter& parameter : design->parameters) {
      known.push_back(family_name(parameter.name));
      known.push_back(parameter.name);
    }
  }
  std::ranges::sort(known);
  known.erase(std::unique(known.begin(), known.end()), known.end());
  for (const auto& [name, range] : ranges) {
    if (std::ranges::binary_search(known, name)) continue;
    refuse_foreign_name(name, range);
    throw InputError("parameters.{} is not a parameter of this model. {}", name, suggest(name, known));
  }
}

}  // namespace flockfit::model
