#pragma once

#include <optional>
#include <string>
#include <vector>

namespace flockfit::data {

enum class ColumnType { number, category, time, text };
inline std::vector<std::string> names_of(ColumnType) {
  return {"number", "category", "time", "text"};
}

/// A column of the training table. New data is read with the same types, however few rows it has.
struct KnownColumn {
  std::string name;
  ColumnType type = ColumnType::number;
  /// True for a target when predicting. A file without a header is then read with or without this column.
  bool optional = false;
};

/// The keys of [data] that say how to read a file. An empty one is detected from the file.
struct ReadOptions {
  std::optional<bool> header;
  /// Names for the columns of a file that has no header.
  std::vector<std::string> names;
  std::vector<std::string> missing;
  /// Words such as NA that are categories, though they usually mean a missing value.
  std::vector<std::string> not_missing;
  std::string encoding;
  std::string delimiter;
  /// Whether " encloses cells, or is a character like any other.
  std::optional<bool> quotes;
  /// Whether a header that is one name short lacks the first name, as R writes it, or the last.
  std::optional<bool> row_labels;
  /// "." or ",": the decimal mark, which decides what 1,234 and 1.234 mean.
  std::string decimal;
  /// "dmy", "mdy" or "ymd", which decides what 03/04/2020 means.
  std::string date_order;
  std::string sheet;
  std::string range;
  /// The variables of a .mat file, which are put side by side.
  std::vector<std::string> variables;
  /// Where the test rows are, in the test file or else in the same one.
  std::string test_sheet;
  std::string test_range;
  std::vector<std::string> test_variables;
  /// True if each column of the file is a sample.
  std::optional<bool> transpose;
  /// Not a key of [data]: the features and targets that the user named. They select the variables if `variables` is
  /// empty.
  std::vector<std::string> wanted_columns;
  /// Nor is this: columns of classes, which are read as words even if they are numbers.
  std::vector<std::string> class_columns;

  [[nodiscard]] bool locates_test_rows() const {
    return !test_sheet.empty() || !test_range.empty() || !test_variables.empty();
  }
};

/// Calls keys(name, field) for each option, which is how pipelines and models read and write them.
template <class Keys>
void list_keys(ReadOptions& options, Keys&& keys) {
  keys("header", options.header);
  keys("names", options.names);
  keys("missing", options.missing);
  keys("not_missing", options.not_missing);
  keys("encoding", options.encoding);
  keys("delimiter", options.delimiter);
  keys("quotes", options.quotes);
  keys("row_labels", options.row_labels);
  keys("decimal", options.decimal);
  keys("date_order", options.date_order);
  keys("sheet", options.sheet);
  keys("range", options.range);
  keys("variables", options.variables);
  keys("test_sheet", options.test_sheet);
  keys("test_range", options.test_range);
  keys("test_variables", options.test_variables);
  keys("transpose", options.transpose);
}

}  // namespace flockfit::data
