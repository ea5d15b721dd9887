#include "io/table/read_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/table/byte_input.hpp"
#include "io/table/container.hpp"
#include "io/table/delimited.hpp"
#include "io/table/limits.hpp"
#include "io/table/sheets.hpp"
#include "io/table/table_builder.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {
namespace {

/// A note for each key of [data] that is meant for another format. New data inherits options from the training file,
/// which may have had that format, so those get no note.
Notes unused_options(FileFormat format, const ReadOptions& options, bool is_new_data) {
  Notes notes;
  const auto note_if = [&](bool is_set, std::string_view key, std::string_view kind) {
    if (is_set) notes.push_back(fmt::format("data.{} has no effect on it, since it is not {}.", key, kind));
  };
  if (format == FileFormat::text || format == FileFormat::mat) {
    note_if(!options.sheet.empty(), is_new_data ? "sheet or test_sheet" : "sheet", "a workbook");
  }
  if (is_new_data) return notes;
  if (format != FileFormat::mat) note_if(!options.variables.empty(), "variables", "a MATLAB file");
  if (format != FileFormat::text) {
    note_if(!options.encoding.empty(), "encoding", "a text file");
    note_if(!options.delimiter.empty(), "delimiter", "a text file");
  }
  return notes;
}

/// Whether to transpose the whole grid. With MATLAB variables, data.transpose applies to each variable instead.
bool is_transposed(const ReadOptions& options) {
  return options.transpose == true && options.variables.empty();
}

/// One pass over one file. Its errors and notes do not name the file.
class TableSource {
 public:
  TableSource(const std::filesystem::path& path, ReadOptions options, const std::vector<KnownColumn>& known)
      : path_(path), options_(std::move(options)), known_(known), input_(path), text_(options_) {
    constexpr std::size_t signature_bytes = 4;
    while (bytes_.size() < signature_bytes && !input_.ended()) input_.read(bytes_, read_bytes);
    format_ = format_of(bytes_, path);
    constexpr std::size_t tar_signature = 257;
    if (input_.is_packed() && (format_ != FileFormat::text || bytes_.find("ustar", tar_signature) == tar_signature)) {
      throw InputError("it is packed with gzip, and holds no plain text. Unpack it first.");
    }
  }

  [[nodiscard]] bool can_stream() const {
    return format_ == FileFormat::text && options_.range.empty() && !is_transposed(options_) && !known_.empty();
  }

  [[nodiscard]] bool ended() const { return ended_; }
  [[nodiscard]] bool is_pipe() const { return input_.size() == 0; }

  [[nodiscard]] Table read_all() {
    limits::check_file(input_.size());
    const CellRange range = options_.range.empty() ? CellRange{} : parse_range(options_.range);
    Notes notes = unused_options(format_, options_, !known_.empty());
    ReadOptions options = options_;
    if (format_ == FileFormat::text) {
      read_all_text();
      options = text_.with_detected_row_labels(options);
    } else {
      read_container(options, notes);
    }
    if (!options.range.empty()) grid_ = grid_.filtered([](std::size_t) { return true; }, range);
    if (is_transposed(options)) grid_ = grid_.transposed();
    TableBuilder builder(options, known_);
    Table table = builder.take(grid_, text_.delimiter(), true);
    for (std::size_t column = 0; column < table.columns.size() && !is_transposed(options); ++column) {
      table.columns[column].hidden = is_hidden(range.first_column + builder.source_of(column));
    }
    table.notes.insert(table.notes.begin(), notes.begin(), notes.end());
    ended_ = true;
    return table;
  }

  /// Waits until some more rows have come, or the end.
  [[nodiscard]] Table read_piece() {
    if (!builder_) {
      const auto required = std::ranges::count(known_, false, &KnownColumn::optional);
      std::size_t seen = 0;
      do {
        seen += decode_piece();
      } while (!ended_ && seen < limits::row_bytes && !text_.reaches_data(required));
      builder_.emplace(text_.with_detected_row_labels(options_), known_);
    } else {
      decode_piece();
    }
    text_.parse(grid_);
    return builder_->take(grid_, text_.delimiter(), ended_);
  }

 private:
  /// A small buffer stays in the cache, and touches few fresh pages.
  static constexpr std::size_t read_bytes = 1 << 17;
  static constexpr std::size_t piece_bytes = 2 * limits::mebibyte;

  /// Returns how many bytes came.
  std::size_t decode_more() {
    if (started_ && !input_.ended()) input_.read(bytes_, read_bytes);
    const std::size_t count = bytes_.size();
    started_ = true;
    ended_ = input_.ended();
    text_.add(bytes_, ended_);
    return count;
  }

  /// The same for all that has arrived, up to the size of a piece.
  std::size_t decode_piece() {
    std::size_t count = decode_more();
    while (!ended_ && count < piece_bytes && input_.has_more_now()) count += decode_more();
    return count;
  }

  [[nodiscard]] bool is_hidden(std::size_t sheet_column) const {
    return std::ranges::any_of(hidden_columns_, [&](const CellRange& span) {
      return span.first_column <= sheet_column && sheet_column < span.end_column;
    });
  }

  void read_all_text() {
    for (std::size_t total = 0; !ended_;) {
      limits::check_file(total += decode_more());
      // Parsing waits for a whole batch, so that a slow pipe gets the same delimiter as a file would.
      if (!ended_ && !text_.has_a_batch()) continue;
      // A small file would not fill a huge page.
      text_.parse(grid_, total > limits::mebibyte ? &memory_ : nullptr);
    }
  }

  void read_container(ReadOptions& options, Notes& notes) {
    if (is_pipe() || path_ == "-")
      throw InputError("a workbook or MATLAB file cannot come through a pipe. Give its path.");
    const auto container = open_container(format_, path_);
    grid_ = format_ == FileFormat::mat ? read_variables(*container, options, !known_.empty(), notes)
                                       : read_sheet(*container, options, notes, &hidden_columns_);
  }

  std::filesystem::path path_;
  ReadOptions options_;
  const std::vector<KnownColumn>& known_;
  ByteInput input_;
  FileFormat format_ = FileFormat::text;
  std::string bytes_;
  CellMemory memory_;
  DelimitedText text_;
  CellGrid grid_;
  std::vector<CellRange> hidden_columns_;
  std::optional<TableBuilder> builder_;
  bool started_ = false;
  bool ended_ = false;
};

std::string source_name(const std::filesystem::path& path) {
  return path == "-" ? "standard input" : path.string();
}

template <class Work>
auto naming_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw InputError("{}: {}", source_name(path), error.what());
  }
}

Table from_file(const std::filesystem::path& path, Table table) {
  constexpr std::size_t most_notes = 20;
  if (table.notes.size() > most_notes + 1) {
    table.notes[most_notes] = fmt::format("{} more notes like these are not shown.", table.notes.size() - most_notes);
    table.notes.resize(most_notes + 1);
  }
  for (std::string& note : table.notes) note = fmt::format("{}: {}", source_name(path.filename()), note);
  table.path = path;
  return table;
}

}  // namespace

Table read_table(const std::filesystem::path& path, const ReadOptions& options, const std::vector<KnownColumn>& known) {
  return from_file(path, naming_file(path, [&] { return TableSource(path, options, known).read_all(); }));
}

void stream_table(const std::filesystem::path& path, const ReadOptions& options, const std::vector<KnownColumn>& known,
                  const std::function<void(const Table& piece)>& consume) {
  TableSource source = naming_file(path, [&] { return TableSource(path, options, known); });
  const auto read = [&] {
    return from_file(path,
                     naming_file(path, [&] { return source.can_stream() ? source.read_piece() : source.read_all(); }));
  };
  Table next = read();
  for (bool first = true, last = false; !last; first = false) {
    Table piece = std::exchange(next, {});
    last = source.ended();
    const auto step = [&](std::size_t task) {
      if (task == 1) {
        next = read();
      } else if (first || piece.rows() > 0 || !piece.notes.empty()) {
        // It is freed here too, while the other thread reads.
        consume(std::exchange(piece, {}));
      }
    };
    // Reading and consuming overlap, since both have serial parts. Not for a pipe, where waiting for input would delay
    // an error.
    if (!last && !source.is_pipe()) {
      parallel_for(2, step);
    } else {
      step(0);
      if (!last) step(1);
    }
  }
}

}  // namespace flockfit::data
