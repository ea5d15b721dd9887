#include "io/table/delimited.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/table/cell.hpp"
#include "io/table/limits.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// The position of the first line end from `start` on, or the text's size. find_first_of would call memchr for each
/// byte.
std::size_t line_end_from(std::string_view lines, std::size_t start) {
  return std::find_if(lines.begin() + std::min(start, lines.size()), lines.end(), is_line_end) - lines.begin();
}

std::string_view first_lines(std::string_view lines) {
  constexpr std::size_t most_lines = 200;
  constexpr std::size_t fewest_lines = 8;
  constexpr std::size_t enough_bytes = 1 << 16;
  std::size_t end = 0;
  for (std::size_t count = 0; count < most_lines && (count < fewest_lines || end < enough_bytes); ++count) {
    const std::size_t line_end = line_end_from(lines, lines.find_first_not_of("\r\n", end));
    if (line_end == lines.size()) break;
    end = line_end + 1;
  }
  return lines.substr(0, end);
}

CellGrid parse_head(std::string_view lines, char delimiter) {
  RecordParser parser(delimiter);
  parser.feed(first_lines(lines));
  return CellGrid(parser.take());
}

/// Scores a delimiter by the rows that it splits into the same number of cells. A row counts 2, less the share of its
/// cells that are words.
double regularity(const CellGrid& grid) {
  std::map<std::size_t, double> by_width;
  double best = 0;
  for (std::size_t row = 0; row < grid.rows(); ++row) {
    const std::size_t width = grid.place(row).width;
    if (width < 2) continue;
    double words = 0;
    for (std::size_t column = 0; column < std::min(width, grid.columns()); ++column) {
      words += content_of(grid.at(row, column)) == Content::word ? 1 : 0;
    }
    best = std::max(best, by_width[width] += 2 - words / static_cast<double>(width));
  }
  return best;
}

/// Whether the lines are a single column whose values happen to hold the delimiter, as 1,5 and 2020-03-04 18:00 do.
bool is_one_column(std::string_view lines, char delimiter) {
  const CellGrid whole = parse_head(lines, no_delimiter);
  std::size_t values = 0;
  std::size_t split_words = 0;
  for (std::size_t row = 0; row < whole.rows(); ++row) {
    const Cell line = whole.at(row, 0);
    const bool splits = line.text.find(delimiter) != std::string_view::npos;
    if (is_value(content_of(line))) {
      ++values;
    } else if (splits && (values > 0 || delimiter != ' ')) {
      ++split_words;
    }
  }
  if (values == 0 || split_words > (delimiter == ' ' ? values / 10 : 0)) return false;
  // "12 345" under "x y" is two columns, and so is "1,5" if every line has its comma.
  const CellGrid parts = parse_head(lines, delimiter);
  if (parts.rows() == 0) return true;
  const std::size_t width = parts.place(0).width;
  if (delimiter == ' ')
    return content_of(whole.at(0, 0)) == Content::time || width == 1 || width != parts.place(parts.rows() - 1).width;
  return parts.find_place(0, parts.rows(), [&](RowPlace place) { return place.width != width; }) < parts.rows() ||
         width == 1;
}

/// The value of data.delimiter as a character. Throws InputError.
char delimiter_named(std::string_view name) {
  if (name == "tab" || name == "\\t") return '\t';
  if (name == "space") return ' ';
  if (name == "none") return no_delimiter;
  if (name.size() == 1 && name.find_first_of("\"\r\n") == std::string_view::npos) return name.front();
  throw InputError(R"(data.delimiter is {}. Give one character, such as ";", or "tab", "space" or "none".)",
                   quote(name));
}

/// The delimiter that splits the first lines of a file into the most regular rows with the most numbers and dates.
char detect_delimiter(std::string_view lines) {
  lines = first_lines(lines);
  // Ties go to the earlier candidate, which is less likely to occur inside a cell.
  std::string candidates = "\t;,| ";
  std::erase_if(candidates, [&](char each) {
    return lines.find(each) == std::string_view::npos && (each != ' ' || lines.find('\t') == std::string_view::npos);
  });
  char best = candidates.size() == 1 ? candidates.front() : no_delimiter;
  if (candidates.size() > 1) {
    double best_score = 0;
    for (const char candidate : candidates) {
      // Spaces stand inside many cells, so they have to be clearly better.
      const double score = regularity(parse_head(lines, candidate)) * (candidate == ' ' ? 0.9 : 1);
      if (score <= best_score) continue;
      best_score = score;
      best = candidate;
    }
  }
  return (best == ',' || best == ' ') && is_one_column(lines, best) ? no_delimiter : best;
}

/// A chunk should fit in a core's cache. That of a wide table is larger, since it needs enough rows to pay for the
/// buffers that it allocates for every column.
std::size_t chunk_size(std::string_view lines) {
  constexpr std::size_t usual = 1 << 18;
  constexpr std::size_t fewest_rows = 100;
  constexpr std::size_t largest = 64 * limits::mebibyte;
  if (lines.size() < 3) return usual;
  const std::size_t last_line = std::find_if(lines.rbegin() + 2, lines.rend(), is_line_end) - lines.rbegin();
  return std::clamp(fewest_rows * last_line, usual, largest);
}

/// Enough to keep several threads busy.
std::size_t batch_size(std::string_view lines) {
  constexpr std::size_t chunks = 6;
  return chunks * chunk_size(lines);
}

/// Cuts the text into chunks of whole lines, to be parsed in parallel.
std::vector<std::string_view> chunks_of(std::string_view lines) {
  const std::size_t chunk_bytes = lines.size() / std::max<std::size_t>(lines.size() / chunk_size(lines), 1);
  std::vector<std::string_view> chunks;
  while (!lines.empty()) {
    chunks.push_back(lines.substr(0, std::min(lines.find('\n', chunk_bytes), lines.size()) + 1));
    lines.remove_prefix(chunks.back().size());
  }
  return chunks;
}

/// Removes a first line such as `sep=;`, which tells Excel the delimiter, and returns that. Otherwise 0.
char take_separator_line(std::string_view& lines) {
  const std::string_view line = lines.substr(0, line_end_from(lines, 0));
  const std::size_t start = line.starts_with('"') ? 1 : 0;
  if (line.size() < start + 5 || lowercase(line.substr(start, 4)) != "sep=") return 0;
  lines.remove_prefix(line.size());
  return line[start + 4];
}

bool begins_with_quotes(std::string_view lines) {
  return lines.starts_with('"') && lines.substr(lines.find('\n') + 1).starts_with('"');
}

}  // namespace

DelimitedText::DelimitedText(const ReadOptions& options)
    : decoder_(options.encoding), delimiter_name_(options.delimiter), quotes_(options.quotes) {}

void DelimitedText::add(std::string& bytes, bool last) {
  // Many small reads make a batch, and each time that the text doubled it would touch fresh pages.
  if (!last && !text_.empty() && text_.size() + bytes.size() > text_.capacity())
    text_.reserve(2 * batch_size(whole_lines()));
  const bool valid = decoder_.decode(bytes, last, text_);
  // Zero bytes are valid UTF-8, but at the start they mean another encoding or a binary file.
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
  // A carriage return at the very end may be half of a line end.
  const auto last = std::find_if(text_.rbegin() + (text_.ends_with('\r') ? 1 : 0), text_.rend(), is_line_end);
  return {text_.begin(), last.base()};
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
  const CellGrid head = parse_head(lines, delimiter);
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

ReadOptions DelimitedText::with_detected_row_labels(ReadOptions options) const {
  if (!options.row_labels.has_value() && (delimiter_ == 0 ? begins_with_quotes(text_) : began_with_quotes_)) {
    options.row_labels = true;
  }
  return options;
}

bool DelimitedText::has_a_batch() const {
  return text_.size() >= batch_size(whole_lines());
}

void DelimitedText::parse(CellGrid& grid, CellMemory* memory) {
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
    parsers[chunk] = std::make_unique<RecordParser>(delimiter_, quotes_ != false, memory);
    parsers[chunk]->feed(chunks[chunk]);
  });
  for (std::size_t chunk = 0; chunk < chunks.size(); ++chunk) {
    if (open_) {
      open_->feed(chunks[chunk]);
    } else {
      open_ = std::move(parsers[chunk]);
    }
    if (const std::size_t row = open_->first_swallowing_row(); row > 0 && !quotes_.has_value()) {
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
