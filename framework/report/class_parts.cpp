#include "report/class_parts.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace flockfit::report {
namespace {

/// The judged rows, counted by their actual class (the row) and the predicted one (the column).
struct Confusion {
  std::string part;
  /// The model's classes, then those that only test rows have.
  std::vector<std::string> labels;
  Matrix counts;

  [[nodiscard]] double precision(std::size_t k) const { return counts(k, k) / counts.col(k).sum(); }
  [[nodiscard]] double recall(std::size_t k) const { return counts(k, k) / counts.row(k).sum(); }
};

Confusion confusion_of(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  const JudgedRows judged(result);
  Confusion confusion{judged.part, dataset.schema.classes};
  std::map<std::string, std::size_t> unknown;
  for (const auto& [row, label] : dataset.unknown_classes) {
    if (unknown.emplace(label, confusion.labels.size()).second) confusion.labels.push_back(label);
  }
  confusion.counts.setZero(std::ssize(confusion.labels), std::ssize(confusion.labels));
  const Indices actual = data::classes_of(judged.actual);
  const Indices decided = result.model.decide(judged.predicted);
  for (std::size_t k = 0; k < actual.size(); ++k) {
    const bool is_known = actual[k] < dataset.schema.classes.size();
    ++confusion.counts(is_known ? actual[k] : unknown.at(dataset.unknown_classes.at(dataset.test.rows[k])), decided[k]);
  }
  return confusion;
}

std::string count_cell(double count) {
  return std::to_string(static_cast<std::size_t>(count));
}

Table precision_table(const Confusion& confusion) {
  constexpr std::size_t most_on_terminal = 12;
  TextTable table{{{"class", lowercase(confusion.part) + " rows", "precision", "recall"}}};
  for (std::size_t k = 0; k < confusion.labels.size(); ++k) {
    table.rows.push_back({confusion.labels[k], count_cell(confusion.counts.row(k).sum()),
                          fine_percent(confusion.precision(k)), fine_percent(confusion.recall(k))});
  }
  return {.title = "Each class",
          .cells = table,
          .hint =
              "Precision: of the rows predicted as this class, the share that are. Recall: of this class's rows, "
              "the share predicted as it.",
          .shown = confusion.labels.size() > most_on_terminal ? Shown::on_page : Shown::everywhere};
}

Table confusion_table(const Confusion& confusion, std::size_t known) {
  TextTable table{{{"actual"}}};
  table.rows[0].insert(table.rows[0].end(), confusion.labels.begin(), confusion.labels.begin() + known);
  for (std::size_t k = 0; k < confusion.labels.size(); ++k) {
    std::vector<std::string>& row = table.rows.emplace_back(1, confusion.labels[k]);
    for (std::size_t j = 0; j < known; ++j) row.push_back(count_cell(confusion.counts(k, j)));
    if (k < known) table.bold.emplace(k + 1, k + 1);
  }
  return {.title = "Confusion matrix",
          .cells = table,
          .hint = confusion.part + " rows. Each column is a predicted class, and the counts in bold are right.",
          .shown = Shown::on_page};
}

/// Takes the place of a confusion matrix that is too large to read.
Table mistake_table(const Confusion& confusion) {
  constexpr std::size_t most_rows = 20;
  const std::size_t size = confusion.labels.size();
  const auto count = [&](std::size_t cell) { return confusion.counts(cell / size, cell % size); };
  Indices cells = data::positions(0, size * size);
  std::erase_if(cells, [&](std::size_t cell) { return cell / size == cell % size || count(cell) == 0; });
  std::ranges::stable_sort(cells, std::greater{}, count);
  cells.resize(std::min(cells.size(), most_rows));
  TextTable table{.rows = {{"actual", "predicted", "rows"}}, .key_columns = 2};
  for (const std::size_t cell : cells) {
    table.rows.push_back({confusion.labels[cell / size], confusion.labels[cell % size], count_cell(count(cell))});
  }
  return {.title = "Commonest mistakes",
          .cells = table,
          .hint = confusion.part + " rows. result.json has the whole confusion matrix.",
          .shown = Shown::on_page};
}

}  // namespace

JudgedRows::JudgedRows(const FitResult& result) {
  const data::Dataset& dataset = *result.dataset;
  if (dataset.test.size() > 0) {
    part = "Test";
    actual = dataset.test.actual();
    predicted = result.test_predicted;
  } else if (!result.held_out_rows.empty()) {
    part = "Validation";
    actual = dataset.train.actual()(result.held_out_rows, Eigen::indexing::all);
    predicted = result.held_out_predicted;
  } else {
    part = "Training";
    actual = dataset.train.actual();
    predicted = result.train_predicted;
  }
}

std::vector<Block> class_tables(const FitResult& result) {
  constexpr std::size_t most_in_matrix = 30;
  const std::size_t known = result.dataset->schema.classes.size();
  if (known == 0) return {};
  const Confusion confusion = confusion_of(result);
  return {precision_table(confusion),
          confusion.labels.size() > most_in_matrix ? mistake_table(confusion) : confusion_table(confusion, known)};
}

void add_classes(Json& document, const FitResult& result) {
  if (result.dataset->schema.classes.empty()) return;
  const Confusion confusion = confusion_of(result);
  Json counts = Json::array();
  Json classes = Json::object();
  for (std::size_t k = 0; k < confusion.labels.size(); ++k) {
    const auto row = confusion.counts.row(k);
    counts.push_back(Indices(row.begin(), row.end()));
    classes[confusion.labels[k]] = {{"rows", static_cast<std::size_t>(row.sum())},
                                    {"precision", confusion.precision(k)},
                                    {"recall", confusion.recall(k)}};
  }
  document["confusion"] = {{"part", lowercase(confusion.part)}, {"labels", confusion.labels}, {"counts", counts}};
  document["classes"] = classes;
}

const std::string& class_label(const data::Dataset& dataset, std::size_t actual_class, std::size_t row) {
  const std::vector<std::string>& labels = dataset.schema.classes;
  return actual_class < labels.size() ? labels[actual_class] : dataset.unknown_classes.at(row);
}

}  // namespace flockfit::report
