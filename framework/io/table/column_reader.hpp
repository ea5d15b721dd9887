#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "io/table/column_draft.hpp"
#include "io/table/headings.hpp"
#include "io/table/table.hpp"

namespace flockfit::data {

/// Converts all columns, and settles the decimal mark and the order of dates between them. It remembers both, since
/// later rows of a stream may not show them.
class ColumnReader {
 public:
  /// With `is_new_data`, data.decimal and data.date_order came from another file and yield to what this one shows, and
  /// only the known columns cause notes and errors. Throws InputError for a wrong value of those keys.
  ColumnReader(const ReadOptions& options, bool is_new_data);

  /// Reads the rows [first, end). Throws InputError where cells are ambiguous.
  [[nodiscard]] std::vector<Column> read(const Grid& grid, const std::vector<Heading>& headings, std::size_t first,
                                         std::size_t end, char delimiter, Notes& notes);

  /// Writes what the rows so far have settled.
  void pass_on(ReadOptions& options) const;

 private:
  [[nodiscard]] bool matters(const ColumnDraft& draft) const;
  [[nodiscard]] static char mark_shown_by(const std::vector<ColumnDraft>& drafts);
  void settle_decimal_mark(ColumnDraft& draft, char shown_by_file, char delimiter) const;
  void settle_date_orders(std::vector<ColumnDraft>& drafts);

  MissingMarks missing_;
  bool is_new_data_;
  /// 0 while it is open.
  char decimal_mark_ = 0;
  bool decimal_mark_binds_;
  std::optional<DateOrder> date_order_;
  bool date_order_binds_;
};

}  // namespace flockfit::data
