#include "io/prepare/row_split.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "data/drift.hpp"
#include "data/groups.hpp"
#include "io/prepare/feature_matrix.hpp"
#include "io/prepare/row_times.hpp"
#include "io/prepare/screening.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

// With fewer values than this, a column such as store_id is a category that new rows will share.
constexpr std::size_t fewest_ids = 10;

/// Why rows are, or are not, in time order.
enum class Order { none, declined, dates, drift, declared, rolling };

/// Groups that come from the values of columns. They are numbered by position among the rows being split.
struct ColumnGroups {
  std::vector<std::string> columns;
  Indices groups;
};

ColumnGroups named_groups(const Table& table, const std::string& name, const Indices& rows) {
  const Column& column = table.at(name, "validation.group");
  Indices groups = groups_of_labels(picked(column.values, rows));
  if (largest_group(groups) == rows.size()) {
    throw InputError("validation.group: '{}' puts every row in one group. Name a column that tells groups apart.",
                     column.name);
  }
  return {{column.name}, std::move(groups)};
}

// Ignored columns count too: leaving a patient's number out does not make that patient's rows independent.
ColumnGroups repeated_identifiers(const Table& table, const Column& target, const std::vector<ColumnRef>& predictors,
                                  const Indices& rows) {
  const auto is_wanted_as_feature = [&](const Column& column) {
    const auto predictor = std::ranges::find(predictors, &column, &ColumnRef::column);
    return predictor != predictors.end() && (predictor->named || predictors.size() == 1);
  };
  std::vector<std::pair<const Column*, NameKind>> candidates;
  for (const Column& column : table.columns) {
    const NameKind kind = name_kind(column.name);
    if ((kind == NameKind::id || kind == NameKind::subject) && &column != &target && !is_wanted_as_feature(column) &&
        holds_labels(column, rows)) {
      candidates.emplace_back(&column, kind);
    }
  }
  // Crossed identifiers, such as patient and drug, cannot both be kept whole, so subjects are tried first.
  std::stable_partition(candidates.begin(), candidates.end(),
                        [](const auto& candidate) { return candidate.second == NameKind::subject; });
  ColumnGroups found;
  for (const auto& [column, kind] : candidates) {
    const Indices own = groups_of_labels(picked(column->values, rows));
    const std::size_t values = first_rows(own).size();
    if (values == rows.size() || (kind == NameKind::id && values < fewest_ids)) continue;
    if (Indices joined = joined_groups(found.groups, own); can_be_split(joined)) {
      found.columns.push_back(column->name);
      found.groups = std::move(joined);
    }
  }
  return found;
}

// Whether each group covers a short stretch of the rows, as batches do. Groups that span the whole period, such as
// stores that report daily, cannot be kept whole by a split in time.
bool are_short_lived(const Indices& groups) {
  std::size_t ages = 0;
  for (std::size_t row = 0; row < groups.size(); ++row) ages += row - groups[row];
  return ages / groups.size() <= groups.size() / 8;
}

Matrix cells_of(const std::vector<const Column*>& columns, const Indices& rows) {
  Matrix cells(rows.size(), columns.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t row = 0; row < rows.size(); ++row) cells(row, column) = columns[column]->values[rows[row]];
  }
  return cells;
}

// Tests for drift on one row of each group, since similar rows within a group would look like drift.
bool groups_drift(const std::vector<const Column*>& features, const Matrix& x, const Vector& y, const Indices& groups) {
  Indices numbers;
  Indices categories;
  for (std::size_t feature = 0; feature < features.size(); ++feature)
    (has_levels(*features[feature]) ? categories : numbers).push_back(feature);
  const Indices rows = first_rows(groups);
  if (rows.size() == groups.size() && categories.empty()) return rows_drift(x, {}, y);
  return rows_drift(x(rows, numbers), x(rows, categories), y(rows));
}

// Whether each class comes in one run of rows, or in a few, as when sorted files were joined.
bool is_sorted_by_class(const Vector& classes, std::size_t count) {
  const auto changes = (classes.head(classes.size() - 1).array() != classes.tail(classes.size() - 1).array()).count();
  return static_cast<std::size_t>(changes) < 3 * count;
}

Order stated_order(const DatasetSpec& spec, bool has_dates) {
  if (spec.data.ordered != false) return has_dates ? Order::dates : spec.data.ordered ? Order::declared : Order::none;
  if (spec.validation.method == ValidationMethod::rolling) {
    throw InputError(
        "validation.method = \"rolling\" needs rows in time order, but data.ordered is false. Leave one out.");
  }
  return Order::declined;
}

std::string order_text(Order order, const std::vector<const Column*>& dates) {
  switch (order) {
    case Order::none:
      return "at random, since they show no time order (data.ordered = true if they have one).";
    case Order::declined:
      return "at random, since data.ordered is false.";
    case Order::dates:
      return fmt::format(
          "in time order, by {}, so that the model is judged on later rows (data.ordered = false "
          "shuffles them).",
          quote(dates.front()->name));
    case Order::drift:
      return "in the file's order, since the target and features drift from row to row as in a time series "
             "(data.ordered = false shuffles them).";
    case Order::declared:
      return "in the file's order, since data.ordered is true.";
    default:
      return "in the file's order, since validation.method is \"rolling\".";
  }
}

std::string groups_text(const ValidationOptions& options, const ColumnGroups& by_column, const Indices& groups) {
  if (groups.empty()) return " No rows are kept together (validation.group names a column that groups them).";
  std::vector<std::string> names(by_column.columns.size());
  std::ranges::transform(by_column.columns, names.begin(), [](const std::string& name) { return quote(name); });
  const std::string which = names.empty() ? fmt::format("The {} rows that share their features with another",
                                                        groups.size() - lone_rows(groups).size())
                                          : fmt::format("Rows with the same {}", join(names, " or "));
  return fmt::format(" {} stay together, in {} ({}).", which,
                     counted(first_rows(groups).size() - (names.empty() ? lone_rows(groups).size() : 0), "group"),
                     options.group.empty() ? "validation.auto_group = false parts them" : "validation.group");
}

/// The dependence between rows: time order and groups.
struct Relations {
  Order order = Order::none;
  ColumnGroups by_column;
  /// The groups from columns, merged with the groups of equal rows. Empty if every row is alone.
  Indices groups;

  [[nodiscard]] bool ordered() const { return order != Order::none && order != Order::declined; }
};

Relations find_relations(const Table& table, const DatasetSpec& spec, const Column& target,
                         std::vector<ColumnRef> predictors, const Indices& rows, Order order) {
  const bool named = !spec.validation.group.empty();
  const bool automatic = !named && spec.validation.auto_group;
  Relations found{order};
  if (named) found.by_column = named_groups(table, spec.validation.group, rows);
  if (automatic) found.by_column = repeated_identifiers(table, target, predictors, rows);

  std::erase_if(predictors, [&](const ColumnRef& predictor) {
    return std::ranges::count(found.by_column.columns, predictor.column->name) > 0 ||
           (found.ordered() && is_unnamed_date(predictor));
  });
  const std::vector<const Column*> features = usable_columns(predictors, rows);
  const Matrix x = cells_of(features, rows);
  const Vector y = cells_of({&target}, rows);
  const Duplicates duplicates(x, y);
  const Indices equal = groups_of_equal_rows(duplicates.firsts);
  const Indices neighbours = groups_of_equal_neighbours(duplicates.firsts);
  // Exact copies are grouped wherever they are. Other duplicates are grouped only if they are adjacent.
  const Indices& equal_in_drift = duplicates.are_copies() ? equal : neighbours;

  // Drift is looked for even with rolling folds, which the saved pipeline of a drifting table asks for.
  // A table that is sorted by class would seem to drift, and a cut at its end would hold out whole classes.
  const bool may_drift = order == Order::none && !(has_levels(target) && is_sorted_by_class(y, target.levels.size()));
  if (may_drift && groups_drift(features, x, y, joined_groups(found.by_column.groups, equal_in_drift))) {
    found.order = Order::drift;
  } else if (order == Order::none && spec.validation.method == ValidationMethod::rolling) {
    found.order = Order::rolling;
  }
  const bool by_drift = found.order == Order::drift;
  if (automatic && found.ordered() && !by_drift && !found.by_column.groups.empty() &&
      !are_short_lived(found.by_column.groups)) {
    found.by_column = {};
  }

  found.groups = found.by_column.groups;
  if (!automatic || duplicates.count == 0) return found;
  Indices joined = joined_groups(found.groups, by_drift ? equal_in_drift : found.ordered() ? neighbours : equal);
  if (largest_group(joined) > 1 && can_be_split(joined)) found.groups = std::move(joined);
  return found;
}

}  // namespace

RowSplit split_rows(const Tables& tables, const DatasetSpec& spec, const Column& target,
                    const std::vector<ColumnRef>& predictors, Indices rows) {
  const Table& table = tables.main;
  const std::vector<const Column*> dates = date_columns(table, &target);
  const Order stated = stated_order(spec, !dates.empty());
  const std::vector<double> times = stated == Order::dates ? times_of_rows(table, dates) : std::vector<double>{};
  if (!times.empty()) sort_by_time(rows, times);
  const Relations relations = find_relations(table, spec, target, predictors, rows, stated);

  RowSplit split{.ordered = relations.ordered()};
  if (!relations.groups.empty()) {
    split.groups = positions(0, table.rows());
    for (std::size_t place = 0; place < rows.size(); ++place) split.groups[rows[place]] = rows[relations.groups[place]];
    if (split.ordered) gather_groups(rows, split.groups);
  }
  const double fraction = tables.test ? 0 : spec.data.test_fraction;
  split.parts = split.ordered        ? split_at_end(rows, split.groups, times, fraction)
                : has_levels(target) ? split_by_class(rows, split.groups, target.values, fraction, spec.seed)
                                     : split_at_random(rows, split.groups, fraction, spec.seed);

  const SplitKind unordered = relations.by_column.columns.empty() ? SplitKind::random : SplitKind::grouped;
  split.description = describe_split(
      tables, !split.parts.test.empty(), split.ordered ? SplitKind::ordered : unordered,
      order_text(relations.order, dates) + groups_text(spec.validation, relations.by_column, relations.groups));
  split.description.identifiers = relations.by_column.columns;
  return split;
}

std::vector<double> times_of_rows(const Table& table, const std::vector<const Column*>& dates) {
  if (dates.empty()) return {};
  std::vector<double> times = row_times(table, dates).values;
  double latest = *std::ranges::find_if(times, [](double time) { return !std::isnan(time); });
  for (double& time : times) latest = time = std::isnan(time) ? latest : time;
  return times;
}

Split describe_split(const Tables& tables, bool has_test_rows, SplitKind kind, const std::string& manner) {
  const std::string folds = "For validation, rows are split " + manner;
  if (tables.test) {
    return {SplitKind::file,
            fmt::format("The test rows are given, in {} (data.test_path, test_sheet or test_range). {}",
                        tables.test->path.filename().string(), folds)};
  }
  if (!has_test_rows) return {SplitKind::none, "No rows are held back for a test (data.test_fraction). " + folds};
  return {kind, "Rows are split " + manner};
}

}  // namespace flockfit::data
