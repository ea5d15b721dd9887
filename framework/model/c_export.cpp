#include "model/c_export.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "base/wording.hpp"
#include "model/bound_kernel.hpp"
#include "model/linear.hpp"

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
)";

constexpr std::string_view correction_source = R"(
static const struct {0}_cell {{
  long first, end;
  double half_own, bias;
}} {0}_cells[] = {{
{1}}};

static const struct {0}_term {{
  long row;
  double alpha;
}} {0}_terms[] = {{
{2}}};

/* The local model of the cell whose anchor is nearest. */
static double {0}_correction(const double *x) {{
  const struct {0}_cell *cell = {0}_cells;
  double best = -HUGE_VAL, sum = 0;
  long i;
  for (i = 0; i < {3}; ++i) {{
    const double closeness = {0}_kernel(x, {0}_anchors[i]) - {0}_cells[i].half_own;
    if (closeness > best) {{
      best = closeness;
      cell = &{0}_cells[i];
    }}
  }}
  for (i = cell->first; i < cell->end; ++i) sum += {0}_terms[i].alpha * {0}_kernel(x, {0}_rows[{0}_terms[i].row]);
  return sum + cell->bias;
}}
)";

constexpr std::string_view predict_source = R"(
static inline double {0}_predict(const double *features) {{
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

std::string column_table(const Model& model, const std::string& prefix) {
  std::string source = fmt::format(
      "\n/* A number fills one column, and a category one for each level. */\n"
      "static const struct {0}_column {{\n  long feature;\n  int level, levels;\n"
      "  double fill, power, centre, spread;\n}} {0}_columns[] = {{\n",
      prefix);
  auto scaling = model.regressor.scaling.begin();
  for (std::size_t index = 0; index < model.schema.features.size(); ++index) {
    const data::Feature& feature = model.schema.features[index];
    for (std::size_t level = 0; level < feature.columns(); ++level, ++scaling) {
      source += fmt::format("  {{{}, {}, {}, {}, {}, {}, {}}},\n", index, level, feature.levels.size(),
                            real_literal(scaling->fill), real_literal(scaling->power), real_literal(scaling->centre),
                            real_literal(scaling->spread));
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

std::string expansion_tables(const Regressor& regressor, const std::string& prefix) {
  return fmt::format("\nstatic const double {}_bias = {};\n", prefix, real_literal(regressor.bias)) +
         list_table(prefix + "_alpha", regressor.alpha) + rows_table(prefix + "_centres", regressor.centres);
}

std::string correction_function(const Regressor& regressor, const std::string& prefix) {
  const Cells& cells = regressor.cells;
  const Vector own = BoundKernel(*regressor.kernel, regressor.values).diagonal(rows_of(cells.anchors));
  std::string list;
  std::string terms;
  std::size_t end = 0;
  for (std::size_t index = 0; index < cells.list.size(); ++index) {
    const Cells::Cell& cell = cells.list[index];
    list += fmt::format("  {{{}, {}, {}, {}}},\n", end, end + cell.members.size(), real_literal(own[index] / 2),
                        real_literal(cell.bias));
    end += cell.members.size();
    for (std::size_t k = 0; k < cell.members.size(); ++k) {
      terms += fmt::format("  {{{}, {}}},\n", cell.members[k], real_literal(cell.alpha[k]));
    }
  }
  return rows_table(prefix + "_anchors", cells.anchors) + rows_table(prefix + "_rows", cells.rows) +
         fmt::format(correction_source, prefix, list, terms, cells.list.size());
}

/// A linear model needs one centre, however many rows it learned from.
Regressor smallest_equal(Regressor regressor) {
  if (const auto weights = linear_weights(regressor)) {
    regressor.centres = weights->transpose();
    regressor.alpha = Vector::Ones(1);
  }
  return regressor;
}

void require_identifier(const std::string& prefix) {
  const std::string lowered = lowercase(prefix);
  if (lowered.empty() || lowered.front() < 'a' ||
      lowered.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos) {
    throw InputError("--prefix is '{}', but must be a letter followed by letters, digits and _", prefix);
  }
}

}  // namespace

std::string c_header(const Model& model, std::string prefix) {
  require_identifier(prefix);
  if (prefix.ends_with('_')) prefix.pop_back();
  const Regressor regressor = smallest_equal(model.regressor);
  const std::size_t columns = regressor.scaling.size();
  const bool transformed = std::ranges::any_of(regressor.scaling, [](const auto& rule) { return rule.power != 1; });

  const std::size_t features = model.schema.features.size();
  const bool has_base = !base_name(model.schema).empty();

  std::string source = opening_comment(model.schema, prefix);
  source += fmt::format(
      "#ifndef FLOCKFIT_{0}_H\n#define FLOCKFIT_{0}_H\n\n#include <math.h>\n\n"
      "enum {{ {0}_feature_count = {1} }};\n",
      prefix, features + (has_base ? 1 : 0));
  source += column_table(model, prefix) + expansion_tables(regressor, prefix) + '\n';
  source += regressor.kernel->c_source(BoundKernel(*regressor.kernel, regressor.values).values(), columns,
                                       prefix + "_kernel");
  if (transformed) source += fmt::format(transform_source, prefix);
  std::string addends = has_base ? fmt::format(" + features[{}]", features) : "";
  if (!regressor.cells.list.empty()) {
    source += correction_function(regressor, prefix);
    addends += fmt::format(" + {}_correction(x)", prefix);
  }
  source += fmt::format(predict_source, prefix, columns, regressor.alpha.size(),
                        transformed ? prefix + "_transform(value, column->power)" : "value", addends);
  return source + "\n#endif\n";
}

}  // namespace flockfit::model
