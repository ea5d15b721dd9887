// What there is to say about a result, independent of format, and the functions that render it.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "base/json.hpp"
#include "base/text.hpp"
#include "io/files.hpp"
#include "report/charts/chart.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {

inline constexpr const char* page_name = "report.html";

/// `in_files` is the page, Markdown and LaTeX.
enum class Shown { everywhere, on_page, on_terminal, in_files };

struct Fact {
  std::string label;
  std::string text;
  Shown shown = Shown::everywhere;
};

/// Starts a section of the page. A section with nothing to show gets no heading.
struct Heading {
  std::string text;
};

struct FactList {
  std::string title;
  std::vector<Fact> facts;
};

/// Only the page shows it, since a terminal gets the notes on standard error.
struct NoteList {
  std::string title;
  Notes notes;
};

struct Table {
  std::string title;
  TextTable cells;
  /// Explains the columns, in every format.
  std::string caption;
  /// Advice on reading the figures, which only the page has room for.
  std::string hint;
  Shown shown = Shown::everywhere;
};

/// Charts read every row or evaluation, so they are computed only when a format draws them.
using Charts = std::function<std::vector<Chart>()>;

/// The page leaves out a list, table or chart that is empty.
using Block = std::variant<Heading, FactList, NoteList, Table, Charts>;

/// A file for the results folder. Its content is produced when it is written, on any thread.
struct OutputFile {
  using Whole = std::function<std::string()>;
  /// For a file whose text is too large to hold in memory.
  using Streamed = std::function<void(File&)>;

  std::filesystem::path name;
  std::variant<Whole, Streamed> content;
};

/// Every string is plain text, which each format escapes.
struct Report {
  /// Together they are the headline, such as "Model for" and "yield".
  std::string kind;
  std::string subject;
  /// The outcome in plain words, one paragraph each.
  Notes verdict;
  /// If false, the page shows the verdict in red.
  bool useful = true;
  /// If true, and the result is useful, the page shows the verdict in the colour of the warnings.
  bool trails_baseline = false;
  Notes warnings;
  /// The figures at the top of the page.
  std::vector<Fact> highlights;
  /// In the order of the page.
  std::vector<Block> blocks;
  std::string document_name = "result.json";
  std::function<Json()> document;
  /// The files other than the page and the JSON document.
  std::vector<OutputFile> files;
};

/// The facts, the tables and the verdict, for standard output.
[[nodiscard]] std::string summary(const Report& report);

/// One HTML page that needs no network and no other file.
[[nodiscard]] std::string page(const Report& report);

/// The tables and the verdict.
[[nodiscard]] std::string markdown(const Report& report);

/// The tables, as floats that need no package.
[[nodiscard]] std::string latex(const Report& report);

/// Writes report.html, each of its charts under figures/, the JSON document and the other files. They are
/// written in place, so the folder should be one that nothing else reads yet.
void write_folder(const std::filesystem::path& folder, const Report& report);

}  // namespace flockfit::report
