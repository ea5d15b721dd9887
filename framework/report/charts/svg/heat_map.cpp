#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "report/charts/svg/canvas.hpp"

namespace flockfit::report::svg {
namespace {

constexpr int shades = 32;

std::string colour_of(int shade) {
  const double place = (shade + 0.5) / shades * (heat_colours.size() - 1);
  const auto stop = static_cast<std::size_t>(place);
  std::string colour = "#";
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const double mixed =
        std::lerp(heat_colours[stop][channel], heat_colours[stop + 1][channel], place - std::floor(place));
    colour += fmt::format("{:02x}", std::lround(mixed));
  }
  return colour;
}

/// Maps scores to levels from 0 to 1, by the logarithm of their distance from the best, so that good scores differ.
class Levels {
 public:
  /// The scores are finite and sorted.
  explicit Levels(const std::vector<double>& scores) : best_(scores.front()) {
    const double reach = scores[(scores.size() - 1) * 95 / 100] - best_;
    const double span = reach > 0 ? reach : 1;
    unit_ = std::max(scores[scores.size() / 10] - best_, span / 1e4);
    top_ = std::log1p(span / unit_);
  }

  [[nodiscard]] double of(double score) const {
    return std::isfinite(score) ? std::min(std::log1p((score - best_) / unit_) / top_, 1.0) : std::nan("");
  }
  [[nodiscard]] double score_at(double level) const { return best_ + unit_ * std::expm1(level * top_); }

 private:
  double best_;
  double unit_;
  double top_;
};

/// Cells in rows, with x changing fastest. The edges are in pixels.
struct Cells {
  std::vector<double> x_edges;
  std::vector<double> y_edges;
  std::vector<double> levels;
};

/// Shepard's weighting by inverse distance, softened so that single points leave no spots.
Cells interpolated_cells(const Plot& plot, const Trace& trace, const std::vector<double>& levels) {
  constexpr int side = 48;
  Cells cells;
  for (int k = 0; k <= side; ++k) {
    cells.x_edges.push_back(std::lerp(plot.left, plot.right, 1.0 * k / side));
    cells.y_edges.push_back(std::lerp(plot.bottom, plot.top, 1.0 * k / side));
  }
  std::vector<float> sums(side * side);
  std::vector<float> weights(side * side);
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto x = static_cast<float>(plot.x.share(trace.x[i]));
    const auto y = static_cast<float>(plot.y.share(trace.y[i]));
    const auto level = static_cast<float>(levels[i]);
    for (int row = 0; row < side; ++row) {
      const float up = (static_cast<float>(row) + 0.5F) / side - y;
      for (int column = 0; column < side; ++column) {
        const float across = (static_cast<float>(column) + 0.5F) / side - x;
        const float squared = across * across + up * up + 0.002F;
        const float weight = 1 / (squared * squared * squared);
        sums[row * side + column] += weight * level;
        weights[row * side + column] += weight;
      }
    }
  }
  for (std::size_t cell = 0; cell < sums.size(); ++cell) cells.levels.push_back(sums[cell] / weights[cell]);
  return cells;
}

/// Each cell has one point of the grid, so nothing in an exact map is made up.
Cells exact_cells(const Plot& plot, const Trace& trace, const std::vector<double>& levels) {
  const auto columns = static_cast<std::size_t>(std::lround(std::sqrt(levels.size())));
  Cells cells{{plot.left}, {plot.bottom}, levels};
  for (std::size_t k = 1; k < columns; ++k) {
    cells.x_edges.push_back(std::midpoint(plot.x.pixel(trace.x[k - 1]), plot.x.pixel(trace.x[k])));
    cells.y_edges.push_back(
        std::midpoint(plot.y.pixel(trace.y[(k - 1) * columns]), plot.y.pixel(trace.y[k * columns])));
  }
  cells.x_edges.push_back(plot.right);
  cells.y_edges.push_back(plot.top);
  return cells;
}

/// Neighbours of one shade share a rectangle.
void draw_cells(Canvas& canvas, const Cells& cells) {
  const std::size_t columns = cells.x_edges.size() - 1;
  const auto shade_at = [&](std::size_t cell) {
    return std::isnan(cells.levels[cell]) ? -1
                                          : std::clamp(static_cast<int>(cells.levels[cell] * shades), 0, shades - 1);
  };
  canvas.append("<g shape-rendering=\"crispEdges\">\n");
  for (std::size_t first = 0, end = 1; first < cells.levels.size(); first = end++) {
    while (end % columns != 0 && shade_at(end) == shade_at(first)) ++end;
    if (shade_at(first) < 0) continue;
    const std::size_t row = first / columns;
    canvas.rectangle({cells.x_edges[first % columns], cells.y_edges[row]},
                     {cells.x_edges[end - row * columns], cells.y_edges[row + 1]}, colour_of(shade_at(first)));
  }
  canvas.append("</g>\n");
}

}  // namespace

void draw_heat_map(Canvas& canvas, const Plot& plot, const Trace& trace) {
  std::vector<double> levels = trace.more.at("score");
  std::vector<double> scores = levels;
  std::erase_if(scores, [](double score) { return !std::isfinite(score); });
  if (scores.empty()) return;
  std::ranges::sort(scores);
  const Levels scale(scores);
  for (double& level : levels) level = scale.of(level);
  draw_cells(canvas,
             trace.style == Style::grid ? exact_cells(plot, trace, levels) : interpolated_cells(plot, trace, levels));

  Cells bar{{plot.right + 10, plot.right + 20}, {plot.bottom}};
  for (int shade = 0; shade < shades; ++shade) {
    bar.y_edges.push_back(std::lerp(plot.bottom, plot.top, (shade + 1.0) / shades));
    bar.levels.push_back((shade + 0.5) / shades);
  }
  draw_cells(canvas, bar);
  for (const double level : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    canvas.text({plot.right + 24, std::lerp(plot.bottom, plot.top, level)},
                fmt::format("{:.3g}{}", scale.score_at(level), level == 1 ? "+" : ""), "start");
  }
}

}  // namespace flockfit::report::svg
