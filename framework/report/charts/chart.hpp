// A chart as plain numbers. The scripts in page/assets draw it on the page, and chart_files.hpp in a file.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace flockfit::report {

enum class AxisKind { linear, logarithmic, whole, dates };
inline std::vector<std::string> names_of(AxisKind) {
  return {"linear", "logarithmic", "whole", "dates"};
}

struct ChartAxis {
  std::string label;
  AxisKind kind = AxisKind::linear;
  /// A limit that is not set is fitted to the data.
  std::optional<double> low;
  std::optional<double> high;
  /// If there are any, the axis shows these at 0, 1, 2 and so on.
  std::vector<std::string> categories;
  /// For the x axis.
  bool on_top = false;
};

enum class Style {
  line,
  steps,
  /// A dashed line to compare with.
  guide,
  points,
  /// Points joined by a line.
  path,
  /// A ring that highlights a point.
  ring,
  /// A line, shaded between the columns "lower" and "upper".
  band,
  /// Horizontal bars from the left edge to x, at the category y.
  bars,
  /// Vertical bars that touch each other, as in a histogram.
  columns,
  /// Points over a box plot of `Trace::box`.
  box,
  /// Colours the background by the column "score", interpolated between its points.
  surface,
  /// Colours the background by the column "score" of points on a grid, in which x changes fastest.
  grid,
  /// An animation, in which the column "frame" says when each point is shown.
  swarm,
  /// A thick line.
  span,
  /// Where both axes have categories: a cell for each point, which shows its column "effect" as a number and a shade.
  tiles
};
inline std::vector<std::string> names_of(Style) {
  return {"line",    "steps", "guide",   "points", "path",  "ring", "band", "bars",
          "columns", "box",   "surface", "grid",   "swarm", "span", "tiles"};
}

/// A trace's colour is either a position in the palette or `grey`.
inline constexpr std::array palette{"#1f62c4", "#e07b00", "#14956b", "#d6336c", "#7a4fc9",
                                    "#0e9bb5", "#8c5a2b", "#8a9a00", "#1c2430"};
inline constexpr int grey = -1;
inline constexpr int black = palette.size() - 1;
/// The colours' lines differ in these patterns too, so that they can be told apart in black and white.
inline constexpr std::array dashes{"", "8 3", "2 3", "9 3 2 3", "4 4", "14 4", "8 3 2 3 2 3", "2 6"};
/// From the best score to the worst.
inline constexpr std::array<std::array<int, 3>, 5> heat_colours{
    {{255, 247, 188}, {171, 221, 164}, {82, 183, 190}, {60, 126, 184}, {62, 72, 137}}};

struct Trace {
  std::string name;
  Style style = Style::line;
  int colour = 0;
  /// A value that is not finite leaves a gap.
  std::vector<double> x;
  std::vector<double> y;
  /// Further columns by name, each with a number for every point.
  std::map<std::string, std::vector<double>> more;
  /// What a click on each point shows, or the name of each of a swarm's frames.
  std::vector<std::string> details;
  /// The lowest value, the quartiles and the highest.
  std::vector<double> box;

  void add(double at_x, double at_y) {
    x.push_back(at_x);
    y.push_back(at_y);
  }
};

struct Chart {
  struct Mark {
    std::string label;
    double x = 0;
  };

  std::string title;
  std::string caption;
  ChartAxis x;
  ChartAxis y;
  /// The first trace is drawn on top.
  std::vector<Trace> traces;
  /// Labelled vertical lines.
  std::vector<Mark> marks;
  /// Whether it takes the page's whole width.
  bool wide = false;
  /// Whether the reader can move and widen the limits of x, which are then those that it opens with. Its traces have
  /// the same x.
  bool zooms = false;
  /// Whether it has a legend even if y has categories, which otherwise name the traces.
  bool keeps_legend = false;

  /// A chart without points is not shown.
  [[nodiscard]] bool has_points() const {
    return std::ranges::any_of(traces, [](const Trace& trace) { return !trace.x.empty(); });
  }
};

/// Logarithmic if the finite values are all positive and span more than a factor of 10.
[[nodiscard]] AxisKind axis_kind_for(std::span<const double> values);

/// At most `most` positions below `count`, evenly spaced, with the first and the last.
[[nodiscard]] std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most);

}  // namespace flockfit::report
