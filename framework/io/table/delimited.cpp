#include "io/table/delimited.hpp"

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/table/cell_content.hpp"
#include "io/table/delimiter.hpp"
#include "io/table/limits.hpp"
#include "io/table/record_parser.hpp"

namespace flockfit::data {
namespace {

/// Small enough for a core's cache, but many rows even of a wide table, since each chunk has buffers for every column.
std::size_t chunk_size(std::string_view lines) {
  constexpr std::size_t usual = 1 << 18;
  constexpr std::size_t fewest_rows = 200;
  constexpr std::size_t largest = 64 * limits::mebibyte;
  const std::size_t last_line = lines.size() < 3 ? 0 : lines.size() - 1 - lines.find_last_of("\r\n", lines.size() - 3);
  return std::clamp(fewest_rows * last_line, usual, largest);
}

/// Runs of whole lines.
std::vector<std::string_view> chunks_of(std::string_view lines) {
  const std::size_t chunk_bytes = chunk_size(lines);
  std::vector<std::string_view> chunks;
  while (!lines.empty()) {
    chunks.push_back(lines.substr(0, std::min(lines.find('\n', chunk_bytes), lines.size()) + 1));
    lines.remove_prefix(chunks.back().size());
  }
  return chunks;
}

/// Removes a first line such as `sep=;`, which tells Excel the delimiter, and returns that. Otherwise 0.
char take_separator_line(std::string_view& lines) {
  const std::string_view line = lines.substr(0, lines.find_first_of("\r\n"));
  const std::size_t start = line.starts_with('"') ? 1 : 0;
  if (line.size() < start + 5 || lowercase(line.substr(start, 4)) != "sep=") return 0;
  lines.remove_prefix(line.size());
  return line[start + 4];
}

/// Whether the first two lines do.
bool begins_with_quotes(std::string_view lines) {
  return lines.starts_with('"') && lines.substr(lines.find('\n') + 1).starts_with('"');
}

}  // namespace

DelimitedText::DelimitedText(const ReadOptions& options)
    : decoder_(options.encoding), delimiter_name_(options.delimiter), quotes_(options.quotes) {}

DelimitedText::~DelimitedText() = default;

void DelimitedText::add(std::string& bytes, bool last) {
  const bool valid = decoder_.decode(bytes, last, text_);
  // Zero bytes are valid UTF-8, but among the first few they are another encoding or no text at all.
  const bool starts_with_zeros =
      delimiter_ == 0 && std::string_view(text_).substr(0, 4).find('\0') != std::string_view::npos;
  if (!valid || starts_with_zeros) {
    const std::size_t line = starts_with_zeros ? 1 : rows_before_ + std::ranges::count(text_, '\n') + 1;
    throw InputError(
        "line {} is not {} text. Set data.encoding to the file's encoding, such as {}\"gbk\" (Chinese), "
        "\"windows-1252\" (Western European) or \"utf-16le\".",
        line, decoder_.encoding(), decoder_.encoding() == "UTF-8" ? "" : "\"utf-8\", ");
  }
  if (last) text_ += '\n';
  ended_ = last;
  if (text_.size() > limits::row_bytes && text_.size() - whole_lines().size() > limits::row_bytes) {
    throw InputError("a line is longer than {} MiB, which is the limit. Check that the file is a table.",
                     limits::row_bytes / limits::mebibyte);
  }
}

std::string_view DelimitedText::whole_lines() const {
  std::size_t end = text_.rfind('\n');
  // A carriage return at the very end may be half of a line end.
  if (end == std::string::npos && text_.size() > 1) end = text_.rfind('\r', text_.size() - 2);
  return std::string_view(text_).substr(0, end + 1);
}

char DelimitedText::choose_delimiter(std::string_view& lines) const {
  const char stated = take_separator_line(lines);
  if (!delimiter_name_.empty()) return delimiter_named(delimiter_name_);
  if (stated != 0) return stated;
  if (quotes_ != false) return detect_delimiter(lines);
  std::string without_quotes(lines);
  std::ranges::replace(without_quotes, '"', '_');
  return detect_delimiter(without_quotes);
}

bool DelimitedText::reaches_data(std::size_t width) const {
  std::string_view lines = whole_lines();
  const char delimiter = choose_delimiter(lines);
  const Grid head = first_rows(lines, delimiter);
  std::size_t wide_rows = 0;
  for (std::size_t row = 0; row < head.rows(); ++row) {
    if (head.place(row).width < width) continue;
    if (++wide_rows > 2) return true;
    std::size_t values = 0;
    for (std::size_t column = 0; column < head.columns(); ++column) {
      values += is_value(content_of(head.at(row, column))) ? 1 : 0;
    }
    if (values > 0 && (wide_rows > 1 || 2 * values >= head.place(row).width)) return true;
  }
  return false;
}

ReadOptions DelimitedText::with_what_it_shows(ReadOptions options) const {
  if (!options.row_labels.has_value() && (delimiter_ == 0 ? begins_with_quotes(text_) : began_with_quotes_)) {
    options.row_labels = true;
  }
  return options;
}

bool DelimitedText::has_a_batch() const {
  constexpr std::size_t chunks = 7;
  return text_.size() >= chunks * chunk_size(whole_lines());
}

void DelimitedText::parse(Grid& grid) {
  std::string_view lines = whole_lines();
  const std::size_t parsed = lines.size();
  if (parsed == 0) return;
  if (delimiter_ == 0) {
    delimiter_ = choose_delimiter(lines);
    began_with_quotes_ = begins_with_quotes(lines);
  }

  // Every chunk is parsed as if it began a row. Where the one before ends inside quotes, that guess is thrown away.
  const std::vector<std::string_view> chunks = chunks_of(lines);
  std::vector<std::unique_ptr<RecordParser>> parsers(chunks.size());
  parallel_for(chunks.size(), [&](std::size_t chunk) {
    parsers[chunk] = std::make_unique<RecordParser>(delimiter_, quotes_ != false);
    parsers[chunk]->feed(chunks[chunk]);
  });
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    if (open_) {
      open_->feed(chunks[chunk]);
    } else {
      open_ = std::move(parsers[chunk]);
    }
    if (const std::size_t row = open_->first_row_holding_rows(); row > 0 && !quotes_.has_value()) {
      throw InputError(
          "row {} opens a quote (\") that makes one cell of the rows below it. If \" is an ordinary character in this "
          "file, set data.quotes = false. If the cell is meant to hold those lines, set data.quotes = true.",
          rows_before_ + row);
    }
    const std::size_t rows = open_->rows_seen();
    grid.append(open_->take(), rows_before_);
    rows_before_ += rows;
    if (open_->open_cell_size() == 0) open_.reset();
  }
  text_.erase(0, parsed);
  if (open_ && (ended_ || open_->open_cell_size() > limits::row_bytes)) {
    throw InputError("row {} opens a quote (\") that is never closed. Close it, remove it, or set data.quotes = false.",
                     rows_before_ + 1);
  }
}

}  // namespace flockfit::data
