#include "model/c_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "data/scaling.hpp"
#include "model/series/c_calendar.hpp"
#include "solve/bound_kernel.hpp"

namespace flockfit::model {
namespace {

constexpr std::string_view transform_source = R"(
/* Yeo and Johnson's transform. */
static double {0}_transform(double value, double power) {{
  const double logarithm = copysign(log1p(fabs(value)), value);
  const double exponent = logarithm >= 0 ? power : power - 2;
  if (power == 1) return value;
  return exponent == 0 ? logarithm : expm1(exponent * logarithm) / exponent;
}}

/* The same, but limited far outside the training range, where it can grow very quickly. */
static double {0}_tame(double value, const struct {0}_column *column) {{
  const double exact = {0}_transform(value, column->power), low = column->low, high = column->high;
  double bottom, top, limit;
  if (!(value < low || value > high)) return exact;
  bottom = {0}_transform(low, column->power);
  top = {0}_transform(high, column->power);
  limit = ({1} + fmax(low - value, value - high) / (high - low)) * (top - bottom);
  return value < low ? fmax(exact, bottom - limit) : fmin(exact, top + limit);
}}
)";

constexpr std::string_view correction_source = R"(
static const struct {0}_cell {{
  long first, end;
  double half_diagonal;
}} {0}_cells[] = {{
{1}}};

static const long {0}_members[] = {{
{2}}};

/* Adds the local model of the cell whose anchor is nearest. */
static void {0}_correct(const double *x, double *sums) {{
  double best = -HUGE_VAL;
  long cell = 0, i, k;
  for (i = 0; i < {3}; ++i) {{
    const double closeness = {0}_kernel(x, {0}_anchors[i]) - {0}_cells[i].half_diagonal;
    if (closeness > best) {{
      best = closeness;
      cell = i;
    }}
  }}
  for (i = {0}_cells[cell].first; i < {0}_cells[cell].end; ++i) {{
    const double entry = {0}_kernel(x, {0}_rows[{0}_members[i]]);
    for (k = 0; k < {4}; ++k) sums[k] += {0}_member_alpha[i][k] * entry;
  }}
  for (k = 0; k < {4}; ++k) sums[k] += {0}_cell_bias[cell][k];
}}
)";

constexpr std::string_view columns_source = R"(
/* A number fills one column, and perhaps another (-1) that says whether it is missing. A category fills one for each
   level, or if it has many, one for each value of each digit of a code. */
static const struct {0}_source {{
  long feature;
  int value, levels, digit, empty_is_zero;
}} {0}_sources[] = {{
{1}}};

static void {0}_read(const double *features, double *columns) {{
  long i;
  for (i = 0; i < {2}; ++i) {{
    const struct {0}_source *source = &{0}_sources[i];
    const double value = source->empty_is_zero && isnan(features[source->feature]) ? 0 : features[source->feature];
    if (source->levels == 0) {{
      columns[i] = source->value < 0 ? (isnan(value) ? 1 : 0) : value;
    }} else if (value >= 0 && value < source->levels && value == floor(value)) {{
      const int level = (int)value, digit = source->digit;
      const int code = digit < 0 ? level : (level + digit * (level / {3}) + digit * digit * (level / {3} / {3})) % {3};
      columns[i] = code == source->value;
    }} else {{
      columns[i] = NAN;
    }}
  }}
}}
)";

constexpr std::string_view normalization_source = R"(  {{
    double mean = 0, squares = 0;
    for (i = {0}; i < {1}; ++i) mean += x[i] / {2};
    for (i = {0}; i < {1}; ++i) squares += (x[i] - mean) * (x[i] - mean);
    for (i = {0}; i < {1}; ++i) x[i] = (x[i] - mean) / (squares > 0 ? sqrt(squares / {2}) : 1);
  }}
)";

constexpr std::string_view term_source = R"(
static void {0}(const double *columns, double *outputs) {{
  double x[{1}], sums[{2}];
  long i, k;
  for (i = 0; i < {1}; ++i) x[i] = isnan(columns[i]) ? {0}_columns[i].fill : columns[i];
{3}  for (i = 0; i < {1}; ++i) {{
    const struct {0}_column *column = &{0}_columns[i];
    x[i] = ({4} - column->centre) / column->spread;
  }}
  for (k = 0; k < {2}; ++k) sums[k] = {0}_bias[0][k];
  for (i = 0; i < {5}; ++i) {{
    const double entry = {0}_kernel(x, {0}_centres[i]);
    for (k = 0; k < {2}; ++k) sums[k] += {0}_alpha[i][k] * entry;
  }}
{6}  for (k = 0; k < {2}; ++k) outputs[k] += {7} * sums[k];
}}
)";

constexpr std::string_view number_source = R"(
static inline double {0}_predict(const double *features) {{
  double columns[{1}], outputs[1] = {{0}};
  {0}_read(features, columns);
{2}  return outputs[0];
}}
)";

constexpr std::string_view classes_source = R"(
enum {{ {0}_class_count = {3} }};

static inline int {0}_predict(const double *features, double *probabilities) {{
  double columns[{1}], outputs[{3}] = {{0}}, highest = -HUGE_VAL, sum = 0;
  int best = 0, k;
  {0}_read(features, columns);
{2}  for (k = 0; k < {3}; ++k) {{
    const double f = outputs[k], bend = {6}, root = sqrt(f * f + 4 * bend * bend);
    outputs[k] = {4} * f + {5} * log(f > 0 ? (f + root) / 2 : 2 * bend * bend / (root - f)) + {0}_offsets[0][k];
    highest = fmax(highest, outputs[k]);
  }}
  for (k = 0; k < {3}; ++k) sum += outputs[k] = exp(outputs[k] - highest);
  for (k = 0; k < {3}; ++k) {{
    if ({0}_class_weights[0][k] * outputs[k] > {0}_class_weights[0][best] * outputs[best]) best = k;
    if (probabilities) probabilities[k] = outputs[k] / sum;
  }}
  return best;
}}
)";

/// Quotes and escapes a name, and puts a space into any pair that would end a C comment, open one or form a trigraph.
std::string for_comment(const std::string& name) {
  std::string safe;
  for (const char letter : fmt::format("{:?}", name)) {
    const std::string pair{safe.empty() ? ' ' : safe.back(), letter};
    if (pair == "*/" || pair == "/*" || pair == "??") safe += ' ';
    safe += letter;
  }
  return safe;
}

template <class Numbers>
void append_doubles(std::string& source, const Numbers& numbers) {
  constexpr Eigen::Index per_line = 5;
  for (Eigen::Index index = 0; index < numbers.size(); ++index) {
    source += index == 0 ? "" : index % per_line == 0 ? ",\n   " : ", ";
    source += real_literal(numbers[index]);
  }
}

std::string opening_comment(const data::Schema& schema, const std::string& prefix) {
  std::string text = fmt::format(
      "/* An LS-SVM that predicts {}, exported by flockfit {}. C99 or C++; link with -lm.\n *\n"
      " *   {}\n *\n"
      " * Pass features in the data's own units, and NAN for a missing one (so do not use -ffast-math).\n *\n",
      for_comment(schema.target), version(),
      schema.classes.empty() ? fmt::format("double {}_predict(const double *features);", prefix)
                             : fmt::format("int {}_predict(const double *features, double *probabilities);", prefix));
  for (std::size_t index = 0; index < schema.features.size(); ++index) {
    const data::Feature& feature = schema.features[index];
    const char* remark = !feature.levels.empty() ? ", a category:" : feature.is_time ? ", in seconds since 1970" : "";
    text += fmt::format(" *   features[{}]  {}{}\n", index, for_comment(feature.name), remark);
    for (std::size_t level = 0; level < feature.levels.size(); ++level) {
      text += fmt::format(" *       {} for {}\n", level, for_comment(feature.levels[level]));
    }
  }
  if (const std::string base = base_name(schema); !base.empty()) {
    text +=
        fmt::format(" *   features[{}]  {}, which must not be missing\n", schema.features.size(), for_comment(base));
  }
  if (schema.is_series()) text += series_comment(*schema.series, prefix);
  if (!schema.classes.empty())
    text += " *\n * It returns the class. Unless `probabilities` is NULL, it gets one for each class:\n *\n";
  for (std::size_t k = 0; k < schema.classes.size(); ++k)
    text += fmt::format(" *   {} for {}\n", k, for_comment(schema.classes[k]));
  return text + " */\n";
}

/// The C function that turns features into columns, which all terms share.
std::string columns_function(const data::Schema& schema, const std::string& prefix) {
  std::string lines;
  for (std::size_t index = 0; index < schema.features.size(); ++index) {
    const data::Feature& feature = schema.features[index];
    const int base = data::code_base;
    for (int column = 0; column < static_cast<int>(feature.columns()); ++column) {
      const int value = feature.levels.empty() ? -column : feature.is_coded() ? column % base : column;
      lines += fmt::format("  {{{}, {}, {}, {}, {:d}}},\n", index, value, feature.levels.size(),
                           feature.is_coded() ? column / base : -1, feature.empty_is_zero);
    }
  }
  return fmt::format(columns_source, prefix, lines, data::column_features(schema.features).size(), data::code_base);
}

std::string scaling_table(const data::InputMap& inputs, const std::string& prefix) {
  std::string source = fmt::format(
      "\nstatic const struct {0}_column {{\n  double fill, power, centre, spread, low, high;\n}} {0}_columns[] = {{\n",
      prefix);
  const auto limit = [](double end) {
    return std::isfinite(end) ? real_literal(end) : end < 0 ? "-HUGE_VAL" : "HUGE_VAL";
  };
  for (std::size_t column = 0; column < inputs.columns.size(); ++column) {
    const data::ColumnScaling& rule = inputs.columns[column];
    const double fill = inputs.recombination.empty() ? rule.fill : inputs.recombination.fills[column];
    source += fmt::format("  {{{}, {}, {}, {}, {}, {}}},\n", real_literal(fill), real_literal(rule.power),
                          real_literal(rule.centre), real_literal(rule.spread), limit(rule.low), limit(rule.high));
  }
  return source + "};\n";
}

std::string recombination_statements(const data::Recombination& recombination) {
  std::string source;
  for (const auto& [first, count] : recombination.normalized)
    source += fmt::format(normalization_source, first, first + count, count);
  for (const auto& [column, other] : recombination.subtractions) {
    source += fmt::format("  x[{}] -= x[{}];\n", column, other);
  }
  return source;
}

/// As `TargetMap::backward`.
std::string output_statements(const TargetMap& map) {
  if (map.kind == Transform::none) return "";
  const std::string correction = real_literal(map.correction);
  const std::string value =
      map.kind == Transform::log
          ? fmt::format("{} * exp(inside) * (1 + sums[0] - inside) - {}", correction, real_literal(map.shift))
          : fmt::format("{} + fmax(inside, 0) * (2 * sums[0] - inside)", correction);
  return fmt::format("  {{\n    const double inside = fmin(sums[0], {});\n    sums[0] = {};\n  }}\n",
                     real_literal(map.highest), value);
}

std::string rows_table(const std::string& name, const Matrix& rows) {
  std::string source = fmt::format("\nstatic const double {}[][{}] = {{\n", name, rows.cols());
  for (Eigen::Index row = 0; row < rows.rows(); ++row) {
    source += "  {";
    append_doubles(source, rows.row(row));
    source += "},\n";
  }
  return source + "};\n";
}

std::string correction_function(const Term& term, const std::string& prefix) {
  const Cells& cells = term.cells;
  const Vector diagonal = solve::BoundKernel(*term.kernel, term.values).diagonal(solve::rows_of(cells.anchors));
  std::string list;
  std::string members;
  Eigen::Index count = 0;
  for (const Cells::Cell& cell : cells.list) count += cell.alpha.rows();
  Matrix alpha(count, term.bias.size());
  Matrix biases(cells.list.size(), term.bias.size());
  Eigen::Index end = 0;
  for (std::size_t index = 0; index < cells.list.size(); ++index) {
    const Cells::Cell& cell = cells.list[index];
    list += fmt::format("  {{{}, {}, {}}},\n", end, end + cell.alpha.rows(), real_literal(diagonal[index] / 2));
    alpha.middleRows(std::exchange(end, end + cell.alpha.rows()), cell.alpha.rows()) = cell.alpha;
    biases.row(index) = cell.bias.transpose();
    for (const std::size_t member : cell.members) members += fmt::format("  {},\n", member);
  }
  return rows_table(prefix + "_anchors", cells.anchors) + rows_table(prefix + "_rows", cells.rows) +
         rows_table(prefix + "_member_alpha", alpha) + rows_table(prefix + "_cell_bias", biases) +
         fmt::format(correction_source, prefix, list, members, cells.list.size(), term.bias.size());
}

/// The C function `name`, which adds one term to the outputs, with its tables and helpers.
std::string term_function(const Term& term, const std::string& name) {
  const std::size_t columns = term.inputs.columns.size();
  const Eigen::Index outputs = term.bias.size();
  const bool transformed = std::ranges::any_of(term.inputs.columns, [](const auto& rule) { return rule.power != 1; });
  // A linear term needs one centre for each output, however many rows it learned from.
  const auto weights = term.linear_weights();
  const Matrix alpha = weights ? Matrix(Matrix::Identity(outputs, outputs)) : term.alpha;
  std::string source = scaling_table(term.inputs, name);
  source += rows_table(name + "_bias", term.bias.transpose()) + rows_table(name + "_alpha", alpha);
  source += rows_table(name + "_centres", weights ? Matrix(weights->transpose()) : term.centres) + '\n';
  source += term.kernel->c_source(solve::BoundKernel(*term.kernel, term.values).values(), columns, name + "_kernel");
  if (transformed) source += fmt::format(transform_source, name, real_literal(data::far_margin));
  if (!term.cells.list.empty()) source += correction_function(term, name);
  const std::string correction = term.cells.list.empty() ? "" : "  " + name + "_correct(x, sums);\n";
  return source + fmt::format(term_source, name, columns, outputs, recombination_statements(term.inputs.recombination),
                              transformed ? name + "_tame(x[i], column)" : "x[i]", alpha.rows(),
                              correction + output_statements(term.output), real_literal(term.weight));
}

/// The public function. `statements` add up the terms.
std::string predict_function(const Model& model, const std::string& prefix, std::string statements) {
  const std::size_t columns = model.extents.size();
  if (const auto classes = std::ssize(model.schema.classes); classes > 0) {
    const Vector weights = model.class_weights.size() > 0 ? model.class_weights : Vector::Ones(classes);
    return rows_table(prefix + "_offsets", model.link.offsets.transpose()) +
           rows_table(prefix + "_class_weights", weights.transpose()) +
           fmt::format(classes_source, prefix, columns, statements, classes, real_literal(model.link.linear),
                       real_literal(model.link.logarithmic), real_literal(Link::bend));
  }
  if (!base_name(model.schema).empty())
    statements += fmt::format("  outputs[0] += features[{}];\n", model.schema.features.size());
  for (const auto& [bound, beyond] : {std::pair(model.bounds.low, '<'), std::pair(model.bounds.high, '>')}) {
    if (std::isfinite(bound))
      statements += fmt::format("  if (outputs[0] {0} {1}) return {1};\n", beyond, real_literal(bound));
  }
  return fmt::format(number_source, prefix, columns, statements);
}

}  // namespace

void require_c_prefix(const std::string& prefix) {
  const std::string lowered = lowercase(prefix);
  if (lowered.empty() || lowered.front() < 'a' ||
      lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw InputError("the prefix is '{}', but must be a letter followed by letters, digits and _", prefix);
  }
}

std::string c_header(const Model& model, std::string prefix) {
  require_c_prefix(prefix);
  if (prefix.ends_with('_')) prefix.pop_back();
  const std::size_t features = model.schema.features.size();
  const bool has_base = !base_name(model.schema).empty();

  std::string source = opening_comment(model.schema, prefix);
  source += fmt::format(
      "#ifndef FLOCKFIT_{0}_H\n#define FLOCKFIT_{0}_H\n\n#include <math.h>\n\n"
      "enum {{ {0}_feature_count = {1} }};\n",
      prefix, features + (has_base ? 1 : 0));
  source += columns_function(model.schema, prefix);
  std::string statements;
  for (std::size_t k = 0; k < model.terms.size(); ++k) {
    const std::string name = fmt::format("{}_term{}", prefix, k + 1);
    source += term_function(model.terms[k], name);
    statements += fmt::format("  {}(columns, outputs);\n", name);
  }
  source += predict_function(model, prefix, std::move(statements));
  if (model.schema.is_series()) source += calendar_functions(*model.schema.series, prefix);
  return source + "\n#endif\n";
}

}  // namespace flockfit::model
