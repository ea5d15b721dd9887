#include "report/charts/svg/canvas.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <cstdlib>

#include "report/markup.hpp"

namespace flockfit::report::svg {
namespace {

bool is_finite(Spot spot) {
  return std::isfinite(spot.x) && std::isfinite(spot.y);
}

/// In tenths of a pixel. A chart has thousands of spots, and whole numbers print many times faster than fractions.
void add_step(std::string& path, char command, Spot spot) {
  path += command;
  for (const double coordinate : {spot.x, spot.y}) {
    const long tenths = std::lround(10 * coordinate);
    if (tenths < 0) path += '-';
    path += fmt::format_int(std::labs(tenths) / 10).c_str();
    path += {'.', static_cast<char>('0' + std::labs(tenths) % 10), ' '};
  }
}

std::string path_through(std::span<const Spot> spots) {
  std::string path;
  bool is_drawing = false;
  for (const Spot spot : spots) {
    if (is_finite(spot)) add_step(path, is_drawing ? 'L' : 'M', spot);
    is_drawing = is_finite(spot);
  }
  return path;
}

/// The steps of a path that starts at the marker's centre.
std::string outline_of(int shape, double radius) {
  const double across = 2 * radius;
  switch (shape % 5) {
    case 0:
      return fmt::format("m-{0:g} 0a{0:g} {0:g} 0 1 0 {1:g} 0a{0:g} {0:g} 0 1 0 -{1:g} 0", radius, across);
    case 1:
      return fmt::format("m-{0:g} -{0:g}h{1:g}v{1:g}h-{1:g}z", 0.9 * radius, 0.9 * across);
    case 2:
      return fmt::format("m0 -{0:g}l{0:g} {1:g}h-{2:g}z", 1.2 * radius, across, 1.2 * across);
    case 3:
      return fmt::format("m0 -{0:g}l{0:g} {0:g}l-{0:g} {0:g}l-{0:g} -{0:g}z", 1.25 * radius);
    default:
      return fmt::format("m0 {0:g}l{0:g} -{1:g}h-{2:g}z", 1.2 * radius, across, 1.2 * across);
  }
}

}  // namespace

double text_width(std::string_view text) {
  double width = 0;
  for (const char32_t letter : code_points(text))
    width += letter >= 0x2E80                                                       ? 13
             : letter == U'm' || letter == U'w' || letter == U'M' || letter == U'W' ? 12
             : letter >= U'A' && letter <= U'Z'                                     ? 9
                                                                                    : 7.2;
  return width;
}

void Canvas::line(std::span<const Spot> spots, const Pen& pen) {
  markup_ += fmt::format(R"(<path d="{}" fill="none" stroke="{}" stroke-width="{}" stroke-dasharray="{}"/>)"
                         "\n",
                         path_through(spots), pen.colour, pen.width, pen.dashes.empty() ? "none" : pen.dashes);
}

void Canvas::line(Spot from, Spot to, const Pen& pen) {
  line(std::array{from, to}, pen);
}

void Canvas::area(std::span<const Spot> corners, std::string_view colour, double opacity) {
  const std::string path = path_through(corners);
  if (!path.empty())
    markup_ += fmt::format(R"(<path d="{}Z" fill="{}" fill-opacity="{}"/>)"
                           "\n",
                           path, colour, opacity);
}

void Canvas::rectangle(Spot corner, Spot opposite, std::string_view colour, double opacity) {
  area(std::array{corner, Spot{opposite.x, corner.y}, opposite, Spot{corner.x, opposite.y}}, colour, opacity);
}

void Canvas::markers(std::span<const Spot> spots, int shape, double radius, std::string_view paint) {
  const std::string outline = outline_of(shape, radius) + "\"/>\n";
  markup_ += fmt::format("<g {}>\n", paint);
  for (const Spot spot : spots) {
    if (!is_finite(spot)) continue;
    add_step(markup_ += "<path d=\"", 'M', spot);
    markup_ += outline;
  }
  markup_ += "</g>\n";
}

void Canvas::text(Spot spot, std::string_view words, std::string_view anchor, bool upright) {
  markup_ += fmt::format("<text transform=\"translate({:.1f} {:.1f}){}\" y=\"4.5\" text-anchor=\"{}\">{}</text>\n",
                         spot.x, spot.y, upright ? " rotate(-90)" : "", anchor, xml_text(words));
}

}  // namespace flockfit::report::svg
