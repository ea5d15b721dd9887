#include "model/c_export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/text.hpp"
#include "data/scaling.hpp"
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
  double half_diagonal, bias;
}} {0}_cells[] = {{
{1}}};

static const struct {0}_member {{
  long row;
  double alpha;
}} {0}_members[] = {{
{2}}};

/* The local model of the cell whose anchor is nearest. */
static double {0}_correction(const double *x) {{
  const struct {0}_cell *cell = {0}_cells;
  double best = -HUGE_VAL, sum = 0;
  long i;
  for (i = 0; i < {3}; ++i) {{
    const double closeness = {0}_kernel(x, {0}_anchors[i]) - {0}_cells[i].half_diagonal;
    if (closeness > best) {{
      best = closeness;
      cell = &{0}_cells[i];
    }}
  }}
  for (i = cell->first; i < cell->end; ++i) sum += {0}_members[i].alpha * {0}_kernel(x, {0}_rows[{0}_members[i].row]);
  return sum + cell->bias;
}}
)";

constexpr std::string_view term_source = R"(
static double {0}(const double *features) {{
  double x[{1}];
  double sum = 0;
  long i;
  for (i = 0; i < {1}; ++i) {{
    const struct {0}_column *column = &{0}_columns[i];
    double value = features[column->feature];
    if (column->levels > 0) {{
      const int known = value >= 0 && value < column->levels && value == floor(value);
      value = known ? (double)(value == column->level) : column->fill;
    }} else if (isnan(value)) {{
      value = column->fill;
    }}
    x[i] = ({3} - column->centre) / column->spread;
  }}
  for (i = 0; i < {2}; ++i) sum += {0}_alpha[i] * {0}_kernel(x, {0}_centres[i]);
  return sum + {0}_bias{4};
}}
)";

/// Quoted and escaped, with a space put into whatever would end a comment, open one or form a trigraph.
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
      " *   double {}_predict(const double *features);\n *\n"
      " * Pass features in the data's own units, and NAN for a missing one (so do not use -ffast-math).\n *\n",
      for_comment(schema.target), version(), prefix);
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
  return text + " */\n";
}

std::string column_table(const data::Schema& schema, const Term& term, const std::string& prefix) {
  std::string source = fmt::format(
      "\n/* A number fills one column, and a category one for each level. */\n"
      "static const struct {0}_column {{\n  long feature;\n  int level, levels;\n"
      "  double fill, power, centre, spread, low, high;\n}} {0}_columns[] = {{\n",
      prefix);
  auto scaling = term.scaling.begin();
  const auto limit = [](double end) {
    return std::isfinite(end) ? real_literal(end) : end < 0 ? "-HUGE_VAL" : "HUGE_VAL";
  };
  for (std::size_t index = 0; index < schema.features.size(); ++index) {
    const data::Feature& feature = schema.features[index];
    for (std::size_t level = 0; level < feature.columns(); ++level, ++scaling) {
      source += fmt::format("  {{{}, {}, {}, {}, {}, {}, {}, {}, {}}},\n", index, level, feature.levels.size(),
                            real_literal(scaling->fill), real_literal(scaling->power), real_literal(scaling->centre),
                            real_literal(scaling->spread), limit(scaling->low), limit(scaling->high));
    }
  }
  return source + "};\n";
}

std::string list_table(const std::string& name, const Vector& numbers) {
  std::string source = fmt::format("\nstatic const double {}[] = {{\n   ", name);
  append_doubles(source, numbers);
  return source + "\n};\n";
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
  std::size_t end = 0;
  for (std::size_t index = 0; index < cells.list.size(); ++index) {
    const Cells::Cell& cell = cells.list[index];
    list += fmt::format("  {{{}, {}, {}, {}}},\n", end, end + cell.members.size(), real_literal(diagonal[index] / 2),
                        real_literal(cell.bias[0]));
    end += cell.members.size();
    for (std::size_t k = 0; k < cell.members.size(); ++k) {
      members += fmt::format("  {{{}, {}}},\n", cell.members[k], real_literal(cell.alpha(k, 0)));
    }
  }
  return rows_table(prefix + "_anchors", cells.anchors) + rows_table(prefix + "_rows", cells.rows) +
         fmt::format(correction_source, prefix, list, members, cells.list.size());
}

/// The C function `name`, which evaluates one term, with its tables and helpers.
std::string term_function(const data::Schema& schema, const Term& term, const std::string& name) {
  const std::size_t columns = term.scaling.size();
  const bool transformed = std::ranges::any_of(term.scaling, [](const auto& rule) { return rule.power != 1; });
  // A linear term needs one centre, however many rows it learned from.
  const auto weights = term.linear_weights();
  const Vector alpha = weights ? Vector(Vector::Ones(1)) : Vector(term.alpha);
  std::string source = column_table(schema, term, name);
  source += fmt::format("\nstatic const double {}_bias = {};\n", name, real_literal(term.bias[0]));
  source += list_table(name + "_alpha", alpha);
  source += rows_table(name + "_centres", weights ? Matrix(weights->transpose()) : term.centres) + '\n';
  source += term.kernel->c_source(solve::BoundKernel(*term.kernel, term.values).values(), columns, name + "_kernel");
  if (transformed) source += fmt::format(transform_source, name, real_literal(data::far_margin));
  if (!term.cells.list.empty()) source += correction_function(term, name);
  source += fmt::format(term_source, name, columns, alpha.size(), transformed ? name + "_tame(value, column)" : "value",
                        term.cells.list.empty() ? "" : " + " + name + "_correction(x)");
  return source;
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
  std::string sum;
  for (std::size_t k = 0; k < model.terms.size(); ++k) {
    const std::string name = fmt::format("{}_term{}", prefix, k + 1);
    source += term_function(model.schema, model.terms[k], name);
    sum += fmt::format("{}{} * {}(features)", k == 0 ? "" : " + ", real_literal(model.terms[k].weight), name);
  }
  if (has_base) sum += fmt::format(" + features[{}]", features);
  source +=
      fmt::format("\nstatic inline double {}_predict(const double *features) {{\n  return {};\n}}\n", prefix, sum);
  return source + "\n#endif\n";
}

}  // namespace flockfit::model
