#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <vector>

#include "base/text.hpp"
#include "report/markup.hpp"

namespace flockfit::report {
namespace {

// Widths are in points, for an 8-point font. \flockfittable shrinks the font to 6 points if it must, and `page_width`
// then fits the narrowest text block of the article class.
constexpr double page_width = 400;
constexpr double column_gap = 6;
constexpr double widest_column = 78;
constexpr double points_per_em = 8.5;
constexpr std::size_t lines_of_a_page = 58;

std::map<char32_t, std::string> latex_commands() {
  std::map<char32_t, std::string> commands{{U'\\', "\\textbackslash{}"},
                                           {U'~', "\\textasciitilde{}"},
                                           {U'^', "\\textasciicircum{}"},
                                           {U'<', "\\textless{}"},
                                           {U'>', "\\textgreater{}"},
                                           {U'|', "\\textbar{}"},
                                           {U'–', "--"},
                                           {U'—', "---"},
                                           {U'’', "'"}};
  for (const char special : std::string_view("&%$#_{}")) commands[special] = {'\\', special};
  const auto add_symbols = [&](std::u32string_view letters, std::string_view symbols) {
    const std::vector<std::string> each = split(symbols, ' ');
    for (std::size_t k = 0; k < letters.size(); ++k) commands[letters[k]] = "$" + each.at(k) + "$";
  };
  add_symbols(U"αβγδεζηθικλμνξοπρςστυφχψω",
              R"(\alpha \beta \gamma \delta \varepsilon \zeta \eta \theta \iota \kappa \lambda \mu \nu \xi o \pi )"
              R"(\rho \varsigma \sigma \tau \upsilon \varphi \chi \psi \omega)");
  add_symbols(U"άέήίόύώ",
              R"(\acute\alpha \acute\varepsilon \acute\eta \acute\iota \acute{o} \acute\upsilon \acute\omega)");
  add_symbols(U"ΓΔΘΛΞΠΣΥΦΨΩ", R"(\Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Upsilon \Phi \Psi \Omega)");
  const std::u32string_view like_latin = U"ΑΒΕΖΗΙΚΜΝΟΡΤΧ";
  for (std::size_t k = 0; k < like_latin.size(); ++k) commands[like_latin[k]] = std::string(1, "ABEZHIKMNOPTX"[k]);
  add_symbols(U"\u00B5\u2126\u2206ϕϵ", R"(\mu \Omega \Delta \phi \epsilon)");
  add_symbols(U"−±×·≤≥≈°⁻¹²³₀₁₂₃₄", R"(- \pm \times \cdot \leq \geq \approx ^\circ ^- ^1 ^2 ^3 _0 _1 _2 _3 _4)");
  return commands;
}

/// The accented letters that LaTeX sets without a package.
bool is_plain_latin(char32_t letter) {
  return letter >= U'À' && letter <= U'ž' &&
         std::u32string_view(U"ÐÞðþĄąĐđĘęĦħĮįĸĿŀŉŊŋŦŧŲų").find(letter) == std::u32string_view::npos;
}

std::string latex_text(std::string_view text, std::string_view between_letters = "") {
  static const std::map<char32_t, std::string> commands = latex_commands();
  std::string escaped;
  for (const char32_t letter : code_points(text)) {
    if (const auto command = commands.find(letter); command != commands.end()) {
      escaped += command->second;
    } else if (letter < U' ' || (letter > U'~' && letter <= U'\u00A0')) {
      escaped += ' ';
    } else if (letter <= U'~' || is_plain_latin(letter)) {
      escaped += utf8({&letter, 1});
    } else {
      escaped += fmt::format("\\flockfitletter{{{}}}", utf8({&letter, 1}));
    }
    escaped += between_letters;
  }
  return escaped;
}

/// An estimate of the text's width in points, a little too high.
double printed_width(std::string_view text, bool bold) {
  double width = 0;
  for (const char32_t letter : code_points(text)) {
    const auto is_in = [&](std::u32string_view some) { return some.find(letter) != std::u32string_view::npos; };
    width += is_in(U" .,-()il")                                  ? 3.1
             : is_in(U"e0123456789/")                            ? 4.3
             : is_in(U"MW") || letter > U'~'                     ? 8.8
             : letter >= U'a' && letter <= U'z' && !is_in(U"mw") ? 4.8
                                                                 : 7.1;
  }
  return bold ? 1.16 * width : width;
}

/// Where the columns and rows of a table go.
class Layout {
 public:
  explicit Layout(const TextTable& table) : table_(table), widths_(table.rows.front().size()) {
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
      for (std::size_t column = 0; column < table.rows[row].size(); ++column) {
        widths_[column] = std::max(widths_[column], width_of(row, column));
      }
    }
  }

  /// Splits the columns into the fewest sets that fit a page, as evenly as possible. Each starts with the key columns.
  [[nodiscard]] std::vector<std::vector<std::size_t>> column_sets() const {
    const std::size_t fewest = column_sets_of(widths_.size()).size();
    for (std::size_t most = 1;; ++most) {
      if (auto sets = column_sets_of(most); sets.size() == fewest) return sets;
    }
  }

  /// The row after the last that shares a page with `first`.
  [[nodiscard]] std::size_t page_end(std::size_t first, std::size_t most_lines) const {
    std::size_t end = first;
    for (std::size_t lines = lines_of(0); end < table_.rows.size();) {
      const std::size_t next = std::min(end + table_.rows_per_group, table_.rows.size());
      for (std::size_t row = end; row < next; ++row) lines += lines_of(row);
      if (lines > most_lines && end > first) break;
      end = next;
    }
    return end;
  }

  [[nodiscard]] std::string tabular(const std::vector<std::size_t>& columns, std::size_t first, std::size_t end) const {
    std::string text = "\\begin{tabular}{";
    for (const std::size_t column : columns) text += table_.is_numeric(column) ? 'r' : 'l';
    text += "}\n\\hline\n" + line(0, columns);
    for (std::size_t row = first; row < end; ++row) {
      if (row == first || table_.starts_group(row)) text += "\\hline\n";
      text += line(row, columns);
    }
    return text + "\\hline\n\\end{tabular}";
  }

 private:
  [[nodiscard]] std::vector<std::vector<std::size_t>> column_sets_of(std::size_t most) const {
    std::vector<std::size_t> keys(table_.key_columns);
    std::iota(keys.begin(), keys.end(), 0);
    std::vector<std::vector<std::size_t>> sets{keys};
    for (std::size_t column = keys.size(); column < widths_.size(); ++column) {
      double width = room_of(column);
      for (const std::size_t other : sets.back()) width += room_of(other);
      const std::size_t taken = sets.back().size() - keys.size();
      if (taken == most || (width > page_width && taken > 0)) sets.push_back(keys);
      sets.back().push_back(column);
    }
    return sets;
  }

  [[nodiscard]] double width_of(std::size_t row, std::size_t column) const {
    return printed_width(table_.rows[row][column], table_.bold.contains({row, column}));
  }

  [[nodiscard]] double room_of(std::size_t column) const {
    return std::min(widths_[column], widest_column) + column_gap;
  }

  [[nodiscard]] std::size_t lines_of(std::size_t row) const {
    double widest = 0;
    for (std::size_t column = 0; column < widths_.size(); ++column) widest = std::max(widest, width_of(row, column));
    return static_cast<std::size_t>(widest / widest_column) + 1;
  }

  [[nodiscard]] std::string cell(std::size_t row, std::size_t column) const {
    const std::string& plain = table_.rows[row][column];
    const bool wraps = width_of(row, column) > widest_column;
    std::string text = latex_text(plain, wraps ? "\\penalty99{}" : "");
    // After \\, either would be read as a part of that command.
    if (text.starts_with('[') || text.starts_with('*')) text.insert(0, "{}");
    if (table_.bold.contains({row, column})) text = "\\textbf{" + text + "}";
    return wraps
               ? fmt::format("\\parbox[t]{{{:.1f}em}}{{\\raggedright {}\\strut}}", widest_column / points_per_em, text)
               : text;
  }

  [[nodiscard]] std::string line(std::size_t row, const std::vector<std::size_t>& columns) const {
    std::vector<std::string> cells(columns.size());
    std::ranges::transform(columns, cells.begin(), [&](std::size_t column) { return cell(row, column); });
    return join(cells, " & ") + " \\\\\n";
  }

  const TextTable& table_;
  std::vector<double> widths_;
};

}  // namespace

std::string latex_definitions() {
  return R"(% A letter that pdfLaTeX cannot set prints as a question mark. XeLaTeX, LuaLaTeX and the package CJK print it.
\DeclareRobustCommand\flockfitletter[1]{\ifdefined\Umathchar#1\else\ifdefined\CJKfamily#1\else?\fi\fi}
% Sets a table in type of 8, 7 or 6 points: the largest that fits the line.
\long\def\flockfittable#1{%
  \def\flockfitsize##1##2##3{\sbox0{\fontsize{##1}{##2}\selectfont\setlength{\tabcolsep}{##3pt}#1}}%
  \flockfitsize{8}{9}{3}%
  \ifdim\wd0>\linewidth\flockfitsize{7}{8.5}{2}\fi
  \ifdim\wd0>\linewidth\flockfitsize{6}{8}{1.5}\fi
  \usebox0}
)";
}

std::string latex_table(const TextTable& table, std::string_view caption) {
  const Layout layout(table);
  constexpr std::size_t caption_letters_per_line = 45;
  const std::size_t most_lines =
      lines_of_a_page - std::min(caption.size() / caption_letters_per_line + 2, lines_of_a_page);
  std::string text;
  for (const std::vector<std::size_t>& columns : layout.column_sets()) {
    for (std::size_t first = 1, end = 0; first < table.rows.size(); first = end) {
      end = layout.page_end(first, most_lines);
      text += fmt::format("\\begin{{table}}[htbp]\n\\centering\n{}\n\\flockfittable{{%\n{}}}\n\\end{{table}}\n",
                          text.empty() ? "{\\sloppy\\caption{" + latex_text(caption) + "}}\\smallskip"
                                       : "\\tablename~\\thetable, continued\\par\\smallskip",
                          layout.tabular(columns, first, end));
    }
  }
  return text;
}

}  // namespace flockfit::report
