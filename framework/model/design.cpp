#include "model/design.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/error.hpp"
#include "data/scaling.hpp"
#include "model/robust/reweighting.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::model {
namespace {

/// Up to 500 evenly spaced rows, scaled. That is enough to set default ranges.
Matrix scaled_sample(const Matrix& x, Scale scale) {
  const Eigen::Index count = std::min<Eigen::Index>(x.rows(), 500);
  const Matrix rows = x(Eigen::seqN(0, count, x.rows() / count), Eigen::indexing::all);
  return data::learn_input_map(scale, rows)(rows);
}

double typical_spread(const Matrix& rows, Scale scale) {
  if (scale == Scale::standard || scale == Scale::power) return 1;
  const double spread = std::sqrt((rows.rowwise() - rows.colwise().mean()).array().square().mean());
  return std::isnormal(spread) ? spread : 1;
}

/// Only gamma times K matters, so its range follows K(x, x), to the nearest power of ten.
host::Parameter default_gamma(const host::Kernel& kernel, const Matrix& rows) {
  solve::KernelValues values;
  for (const host::Parameter& parameter : kernel.parameters()) {
    values.emplace_back(parameter.has(FLOCKFIT_PER_FEATURE) ? rows.cols() : 1, parameter.start);
  }
  const solve::BoundKernel bound(kernel, values);
  Vector diagonal(std::min<Eigen::Index>(rows.rows(), 32));
  for (Eigen::Index i = 0; i < diagonal.size(); ++i) {
    const flockfit_rows row = solve::slice(solve::rows_of(rows), i * rows.rows() / diagonal.size(), 1);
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
        "write sigma = {}, which is sqrt(sig2). For exp(-d^2 / sig2), write sigma = {}, which is sqrt(sig2 / 2)",
        converted(range, [](double sig2) { return std::sqrt(sig2); }),
        converted(range, [](double sig2) { return std::sqrt(sig2 / 2); }));
  }
  if (name == "g") {
    throw InputError(
        "parameters.g is the width in LIBSVM's and scikit-learn's exp(-g d^2); rbf here is exp(-d^2 / (2 sigma^2)). "
        "Write sigma = {}, which is 1 / sqrt(2 g)",
        converted(range, [](double g) { return 1 / std::sqrt(2 * g); }));
  }
  if (name == "alpha") {
    throw InputError(
        "parameters.alpha is scikit-learn's ridge in K + alpha I; the system matrix here is K + I/gamma. Write gamma = "
        "{}, which is 1 / alpha",
        converted(range, [](double alpha) { return 1 / alpha; }));
  }
  if (name == "C" || name == "c") {
    throw InputError("parameters.{} is called gamma here: the system matrix is K + I/gamma. Write gamma = {}", name,
                     converted(range, [](double c) { return c; }));
  }
}

Vector weights_of_classes(const data::Dataset& dataset, const ModelOptions& options) {
  const std::vector<std::string>& classes = dataset.schema.classes;
  if (options.class_weights.empty() && !options.balance_classes.value_or(false)) return {};
  if (classes.empty()) {
    throw InputError("model.class_weights and model.balance_classes are for classes, and '{}' holds numbers.",
                     dataset.schema.target);
  }
  Vector weights = Vector::Ones(std::ssize(classes));
  for (const auto& [label, weight] : options.class_weights) {
    const auto found = std::ranges::find(classes, label);
    if (found == classes.end())
      throw InputError("model.class_weights: '{}' is no class. {}", label, suggest(label, classes));
    if (!(weight > 0 && std::isfinite(weight)))
      throw InputError("model.class_weights: '{}' must weigh more than 0.", label);
    weights[found - classes.begin()] = weight;
  }
  if (options.balance_classes == true) weights.array() /= dataset.train.y.colwise().sum().transpose().array().max(1);
  return weights / weights.mean();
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
  for (const host::Parameter& parameter : parameters.flat()) candidate.parameters.push_back(parameter.start);
  return candidate;
}

Setting::Setting(const Design& design, const Candidate& candidate)
    : gamma(candidate.parameters[design.parameters.ridge().first]), sources{design.parameters.ridge().first} {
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
  for (const ParameterBlock& block : design.parameters.kernel_blocks()) {
    std::vector<double>& own = values.emplace_back();
    for (const std::size_t offset : block.per_feature ? owners : single) {
      sources.push_back(block.first + offset);
      own.push_back(candidate.parameters[block.first + offset]);
    }
  }
}

Vector column_relevance(const Design& design, const Candidate& candidate) {
  const Setting setting(design, candidate);
  Vector relevance = Vector::Zero(std::ssize(setting.columns));
  for (std::size_t k = 0; k < setting.values.size(); ++k) {
    const host::Parameter& parameter = design.kernel->parameters()[k];
    if (!parameter.has(FLOCKFIT_PER_FEATURE) || !parameter.has(FLOCKFIT_WIDTH)) continue;
    relevance = relevance.cwiseMax(Vector::Map(setting.values[k].data(), relevance.size()).cwiseInverse());
  }
  return relevance.isZero(0) ? Vector::Ones(relevance.size()) : relevance;
}

Design make_design(const host::Catalog& catalog, const std::string& kernel, const data::Dataset& dataset, Scale scale,
                   const ModelOptions& options, const Ranges& ranges, const std::string& pilot) {
  const Matrix rows = scaled_sample(dataset.train.x, scale);
  const host::DataShape shape{static_cast<std::size_t>(rows.cols()), typical_spread(rows, scale)};
  Design design{.kernel = std::make_shared<const host::Kernel>(catalog, kernel, shape),
                .features = dataset.schema.features,
                .scale = scale,
                .options = options,
                .target = learn_target_map(options.transform.value_or(Transform::none), dataset.train.y),
                .class_weights = weights_of_classes(dataset, options)};
  design.parameters = {default_gamma(*design.kernel, rows), design.kernel->parameters(), design.features, ranges};
  if (options.robust != Robust::none) {
    design.screen = std::make_shared<const Screen>(std::make_shared<const host::Kernel>(catalog, pilot, shape));
  }
  return design;
}

void require_known_parameters(const Ranges& ranges, const std::vector<const Design*>& designs) {
  std::vector<std::string> known;
  for (const Design* design : designs) {
    for (const ParameterBlock& block : design->parameters.blocks()) known.push_back(block.name);
    for (const host::Parameter& parameter : design->parameters.flat()) known.push_back(parameter.name);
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
