#include "io/table/column_reader.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

constexpr std::array<std::string_view, 3> date_order_names{"dmy", "mdy", "ymd"};

std::optional<DateOrder> date_order_named(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const auto* const found = std::ranges::find(date_order_names, lowercase(name));
  if (found == date_order_names.end()) {
    throw InputError(R"(data.date_order is {}. Give "dmy", "mdy" or "ymd".)", quote(name));
  }
  return static_cast<DateOrder>(found - date_order_names.begin());
}

char more_frequent_mark(std::size_t points, std::size_t commas) {
  if (points + commas == 0) return 0;
  return commas > points ? ',' : '.';
}

}  // namespace

ColumnReader::ColumnReader(const ReadOptions& options, bool is_new_data)
    : missing_(options.missing, options.not_missing),
      is_new_data_(is_new_data),
      decimal_mark_(options.decimal.empty() ? '\0' : options.decimal.front()),
      decimal_mark_binds_(!is_new_data && !options.decimal.empty()),
      date_order_(date_order_named(options.date_order)),
      date_order_binds_(!is_new_data) {
  if (!options.decimal.empty() && options.decimal != "." && options.decimal != ",") {
    throw InputError(R"(data.decimal is {}. Give "." or ",".)", quote(options.decimal));
  }
}

std::vector<Column> ColumnReader::read(const Grid& grid, const std::vector<Heading>& headings, std::size_t first,
                                       std::size_t end, char delimiter, Notes& notes) {
  std::vector<ColumnDraft> drafts;
  drafts.reserve(headings.size());
  for (const Heading& heading : headings) {
    drafts.emplace_back(heading, ColumnCells{&grid, &missing_, heading.column, first, end - first});
  }
  const auto for_each_draft = [&](const auto& work) {
    constexpr std::size_t cells_worth_a_thread = 1 << 15;
    parallel_blocks(drafts.size(), cells_worth_a_thread / (end - first + 1) + 1,
                    [&](std::size_t start, std::size_t size) {
                      for (ColumnDraft& draft : std::span(drafts).subspan(start, size)) work(draft);
                    });
  };
  for_each_draft([&](ColumnDraft& draft) { draft.convert(date_order_, date_order_binds_); });
  const char shown = mark_shown_by(drafts);
  for_each_draft([&](ColumnDraft& draft) { settle_decimal_mark(draft, shown, delimiter); });
  if (!decimal_mark_binds_ && shown != 0) decimal_mark_ = shown;
  settle_date_orders(drafts);

  std::vector<Column> columns;
  columns.reserve(drafts.size());
  for (ColumnDraft& draft : drafts) {
    if (!is_new_data_) draft.keep_na_among_codes(notes);
    Notes unheard;
    columns.push_back(draft.finish(matters(draft) ? notes : unheard));
  }
  return columns;
}

void ColumnReader::pass_on(ReadOptions& options) const {
  if (decimal_mark_ != 0) options.decimal = std::string(1, decimal_mark_);
  if (date_order_) options.date_order = date_order_names.at(*date_order_);
}

bool ColumnReader::matters(const ColumnDraft& draft) const {
  return !is_new_data_ || draft.heading().known_type;
}

char ColumnReader::mark_shown_by(const std::vector<ColumnDraft>& drafts) {
  std::size_t points = 0;
  std::size_t commas = 0;
  for (const ColumnDraft& draft : drafts) {
    if (const auto* numbers = draft.as<NumberConversion>()) {
      points += numbers->points;
      commas += numbers->commas;
    }
  }
  return points > 0 && commas > 0 ? '\0' : more_frequent_mark(points, commas);
}

void ColumnReader::settle_decimal_mark(ColumnDraft& draft, char shown_by_file, char delimiter) const {
  const auto* numbers = draft.as<NumberConversion>();
  if (numbers == nullptr || !numbers->two_faced) return;
  // From the strongest evidence to the weakest. Semicolons are what spreadsheets write where 1.234 is a thousand.
  const bool only_points = !numbers->two_faced_comma;
  const std::array<char, 6> evidence{decimal_mark_binds_ ? decimal_mark_ : '\0',
                                     more_frequent_mark(numbers->points, numbers->commas),
                                     shown_by_file,
                                     only_points && delimiter == ',' ? '.' : '\0',
                                     decimal_mark_,
                                     only_points && delimiter != ';' ? '.' : '\0'};
  const auto* const mark = std::ranges::find_if(evidence, [](char each) { return each != 0; });
  if (mark != evidence.end()) {
    if (*mark == ',') draft.use_decimal_comma();
  } else if (matters(draft)) {
    throw InputError(
        R"(column {} has {}, whose mark may be a decimal {} or separate thousands. Set data.decimal to "," or "." to say which is the decimal mark.)",
        quote(draft.heading().name), draft.cells().name_cell(*numbers->two_faced), only_points ? "point" : "comma");
  } else {
    draft.use_words();
  }
}

void ColumnReader::settle_date_orders(std::vector<ColumnDraft>& drafts) {
  for (const ColumnDraft& draft : drafts) {
    const auto* times = draft.as<TimeConversion>();
    if (times != nullptr && times->order && *times->order != clock_only && !times->two_faced)
      date_order_ = times->order;
  }
  for (ColumnDraft& draft : drafts) {
    const auto open_cell = [&] {
      const auto* times = draft.as<TimeConversion>();
      return times == nullptr ? std::nullopt : times->two_faced;
    };
    if (open_cell() && date_order_) draft.convert(date_order_, false);
    const auto cell = open_cell();
    if (cell && matters(draft)) {
      throw InputError(
          R"(column {} has {}, and no date shows which number is the day. Set data.date_order to "dmy", "mdy" or "ymd".)",
          quote(draft.heading().name), draft.cells().name_cell(*cell));
    }
    if (cell) draft.use_words();
  }
}

}  // namespace flockfit::data
