// Lays a chart out, and draws each style of trace.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "report/charts/chart_files.hpp"
#include "report/charts/svg/canvas.hpp"
#include "report/markup.hpp"
#include "report/text_table.hpp"

namespace flockfit::report {
namespace svg {
namespace {

using Spots = std::vector<Spot>;

constexpr const char* grey_colour = "#7d8794";
constexpr double line_height = 18;

/// Long names often differ only at their ends, so the middle is cut.
std::string shortened(std::string_view text, std::size_t most) {
  const std::u32string letters = code_points(text);
  const std::size_t tail = most / 3;
  return utf8(letters.size() <= most
                  ? letters
                  : letters.substr(0, most - 1 - tail) + U"…" + letters.substr(letters.size() - tail));
}

bool is_heat_map(const Trace& trace) {
  return (trace.style == Style::surface || trace.style == Style::grid) && !trace.x.empty();
}

const char* colour_of(const Trace& trace) {
  return trace.colour < 0 ? grey_colour : palette[trace.colour % palette.size()];
}

Pen pen_of(const Trace& trace) {
  if (trace.style == Style::guide) return {colour_of(trace), 1.2, "5 4"};
  if (trace.style == Style::span) return {colour_of(trace), 5};
  return {colour_of(trace), trace.x.size() > 150 ? 1.1 : 1.6,
          trace.colour < 0 ? "" : dashes[trace.colour % dashes.size()]};
}

/// A band's line needs markers only to be told from other bands.
void draw_markers(Canvas& canvas, const Trace& trace, const Spots& spots, bool has_several_bands) {
  const auto filled = [&](double opacity) {
    return fmt::format(R"(fill="{}" fill-opacity="{}")", colour_of(trace), opacity);
  };
  const auto hollow = [&](const char* inside, const char* rim, double width) {
    return fmt::format(R"(fill="{}" stroke="{}" stroke-width="{}")", inside, rim, width);
  };
  const int shape = std::max(trace.colour, 0);
  switch (trace.style) {
    case Style::points:
      return canvas.markers(spots, shape, trace.x.size() > 500 ? 2 : 3, filled(trace.colour < 0 ? 0.3 : 0.7));
    case Style::path:
      return canvas.markers(spots, 0, 3.5, filled(1));
    case Style::ring:
      return canvas.markers(spots, 0, 8, hollow("none", colour_of(trace), 2.5));
    case Style::swarm:
      return canvas.markers(spots, 0, 3.5, hollow("white", ink, 1.2));
    case Style::surface:
      return canvas.markers(spots, 0, 1, hollow(ink, "none", 0));
    case Style::band:
      if (has_several_bands)
        canvas.markers(spots, shape, 3.5, shape % 2 == 0 ? filled(1) : hollow("white", colour_of(trace), 1.4));
      return;
    default:
      return;
  }
}

bool has_line(const Trace& trace) {
  constexpr std::array styles{Style::line, Style::steps, Style::guide, Style::path, Style::band, Style::span};
  return std::ranges::count(styles, trace.style) > 0;
}

void shade_band(Canvas& canvas, const Plot& plot, const Trace& trace) {
  Spots lower;
  Spots upper;
  for (std::size_t i = 0; i <= trace.x.size(); ++i) {
    if (i < trace.x.size()) {
      const Spot low = plot.at(trace.x[i], trace.more.at("lower")[i]);
      const Spot high = plot.at(trace.x[i], trace.more.at("upper")[i]);
      if (std::isfinite(low.x + low.y + high.y)) {
        lower.push_back(low);
        upper.push_back(high);
        continue;
      }
    }
    lower.insert(lower.end(), upper.rbegin(), upper.rend());
    canvas.area(lower, colour_of(trace), 0.12);
    lower.clear();
    upper.clear();
  }
}

void draw_box(Canvas& canvas, const Plot& plot, const Trace& trace) {
  const auto at = [&](std::size_t k, double offset) { return plot.at(trace.box[k], trace.y.front() + offset); };
  const Pen pen{colour_of(trace)};
  canvas.rectangle(at(1, -0.3), at(3, 0.3), pen.colour, 0.14);
  canvas.line(Spots{at(1, -0.3), at(3, -0.3), at(3, 0.3), at(1, 0.3), at(1, -0.3)}, pen);
  canvas.line(at(0, 0), at(1, 0), pen);
  canvas.line(at(3, 0), at(4, 0), pen);
  canvas.line(at(2, -0.3), at(2, 0.3), {pen.colour, 3});
  // The points are spread across the box's height, so that equal ones can be told apart.
  Spots spots;
  for (std::size_t i = 0; i < trace.x.size(); ++i) {
    spots.push_back(plot.at(trace.x[i], trace.y[i] + 0.4 * (std::fmod(0.618 * static_cast<double>(i), 1) - 0.5)));
  }
  canvas.markers(spots, 0, 2.2, fmt::format(R"(fill="{}" fill-opacity="0.6")", pen.colour));
}

void draw_bars(Canvas& canvas, const Plot& plot, const Trace& trace) {
  const double half = trace.x.size() > 1 ? 0.47 * (trace.x[1] - trace.x[0]) : 0.5;
  for (std::size_t i = 0; i < trace.x.size(); ++i) {
    const double x = trace.x[i];
    const double y = trace.y[i];
    trace.style == Style::bars
        ? canvas.rectangle({plot.left, plot.y.pixel(y - 0.35)}, plot.at(x, y + 0.35), colour_of(trace), 0.85)
        : canvas.rectangle(plot.at(x - half, 0), plot.at(x + half, y), colour_of(trace), 0.85);
  }
}

void draw_tiles(Canvas& canvas, const Plot& plot, const Trace& trace) {
  const std::vector<double>& effects = trace.more.at("effect");
  const double largest = std::max({-std::ranges::min(effects), std::ranges::max(effects), 1e-300});
  const double unit = std::pow(10, std::floor(std::log10(largest)) - 1);
  for (std::size_t i = 0; i < effects.size(); ++i) {
    canvas.rectangle(plot.at(trace.x[i] - 0.49, trace.y[i] - 0.48), plot.at(trace.x[i] + 0.49, trace.y[i] + 0.48),
                     palette[effects[i] < 0 ? 0 : 1], std::round(5 + 60 * std::abs(effects[i]) / largest) / 100);
    canvas.text(plot.at(trace.x[i], trace.y[i]), figure(std::round(effects[i] / unit) * unit), "middle");
  }
}

void draw_trace(Canvas& canvas, const Plot& plot, const Trace& trace, bool has_several_bands) {
  if (trace.x.empty() || trace.style == Style::grid) return;
  if (trace.style == Style::tiles) return draw_tiles(canvas, plot, trace);
  if (trace.style == Style::box) return draw_box(canvas, plot, trace);
  if (trace.style == Style::bars || trace.style == Style::columns) return draw_bars(canvas, plot, trace);
  Spots spots;
  for (std::size_t i = 0; i < trace.x.size(); ++i) {
    if (trace.style == Style::swarm && trace.more.at("frame")[i] != 1) continue;
    if (trace.style == Style::steps && i > 0) spots.push_back(plot.at(trace.x[i], trace.y[i - 1]));
    spots.push_back(plot.at(trace.x[i], trace.y[i]));
  }
  if (has_line(trace)) canvas.line(spots, pen_of(trace));
  if (trace.style == Style::band) {
    // A few markers, staggered, so that those of lines which coincide do not hide each other.
    const std::size_t stride = spots.size() / 7 + 1;
    Spots few;
    for (std::size_t i = (2 + 3 * std::max(trace.colour, 0)) % stride; i < spots.size(); i += stride)
      few.push_back(spots[i]);
    spots = few;
  }
  draw_markers(canvas, trace, spots, has_several_bands);
}

/// Returns the height that it takes.
double draw_legend(Canvas& canvas, const Chart& chart, double left, double right, bool has_several_bands) {
  const auto is_listed = [](const Trace& trace) {
    return !trace.name.empty() && !trace.x.empty() && !is_heat_map(trace);
  };
  if ((!chart.y.categories.empty() && !chart.keeps_legend) || std::ranges::count_if(chart.traces, is_listed) < 2)
    return 0;
  constexpr double sample = 36;
  Spot next{left, line_height * 0.7};
  for (const Trace& trace : chart.traces) {
    if (!is_listed(trace)) continue;
    const std::string name = shortened(trace.name, 56);
    const double width = sample + 5 + text_width(name);
    if (next.x > left && next.x + width > right) next = {left, next.y + line_height};
    if (has_line(trace)) canvas.line(next, {next.x + sample, next.y}, pen_of(trace));
    draw_markers(canvas, trace, {{next.x + sample / 2, next.y}}, has_several_bands);
    canvas.text({next.x + sample + 5, next.y}, name, "start");
    next.x += width + 12;
  }
  return next.y;
}

Plot plot_for(const Chart& chart) {
  std::vector<double> across;
  std::vector<double> up;
  for (const Trace& trace : chart.traces) {
    across.insert(across.end(), trace.x.begin(), trace.x.end());
    up.insert(up.end(), trace.y.begin(), trace.y.end());
    if (trace.style == Style::bars) across.push_back(0);
    if (trace.style == Style::columns) up.push_back(0);
    if (trace.style != Style::band) continue;
    for (const char* edge : {"lower", "upper"})
      up.insert(up.end(), trace.more.at(edge).begin(), trace.more.at(edge).end());
  }
  return {{chart.x, across}, {chart.y, up}};
}

double widest_label(const std::vector<Scale::Tick>& ticks) {
  double widest = 0;
  for (const Scale::Tick& tick : ticks) widest = std::max(widest, text_width(tick.label));
  return widest;
}

void draw_axes(Canvas& canvas, const Chart& chart, const Plot& plot, const std::vector<Scale::Tick>& y_ticks) {
  const Pen rule{"#e2e6ec"};
  const double edge = chart.x.on_top ? plot.top : plot.bottom;
  const double outwards = chart.x.on_top ? -1 : 1;
  const double room = std::max(widest_label(plot.x.ticks(8)) + 20, 50.0);
  for (const auto& [value, label] : plot.x.ticks(std::clamp((plot.right - plot.left) / room, 2.0, 9.0))) {
    const double x = plot.x.pixel(value);
    if (chart.x.categories.empty()) canvas.line({x, plot.top}, {x, plot.bottom}, rule);
    canvas.line({x, edge}, {x, edge + 4 * outwards}, {});
    canvas.text({x, edge + 14 * outwards},
                chart.x.categories.empty() ? label : shortened(label, 64 / chart.x.categories.size()), "middle");
  }
  for (const auto& [value, label] : y_ticks) {
    const double y = plot.y.pixel(value);
    if (chart.y.categories.empty()) canvas.line({plot.left, y}, {plot.right, y}, rule);
    canvas.text({plot.left - 7, y}, label, "end");
  }
  canvas.line({plot.left, edge}, {plot.right, edge}, {});
  if (!chart.x.on_top) canvas.line({plot.left, plot.top}, {plot.left, plot.bottom}, {});
  canvas.text({(plot.left + plot.right) / 2, edge + 34 * outwards}, shortened(chart.x.label, 60), "middle");
  canvas.text({12, (plot.top + plot.bottom) / 2}, shortened(chart.y.label, 40), "middle", true);
}

/// The labels stand above the plot, in two rows. One that has no room is left out.
void draw_marks(Canvas& canvas, const Chart& chart, const Plot& plot) {
  std::array<double, 2> free_from{};
  for (const Chart::Mark& mark : chart.marks) {
    const double x = plot.x.pixel(mark.x);
    if (x < plot.left - 1 || x > plot.right) continue;
    const std::string label = shortened(mark.label, 30);
    const double start = std::min(x + 3, plot.right + 20 - text_width(label));
    const auto row = std::ranges::find_if(free_from, [&](double edge) { return edge <= start; });
    const double height = row == free_from.end() ? 0 : line_height * static_cast<double>(row - free_from.begin() + 1);
    canvas.line({x, plot.top - (start > x && row == free_from.begin() ? height : 0)}, {x, plot.bottom},
                {grey_colour, 1, "3 3"});
    if (row == free_from.end()) continue;
    canvas.text({start, plot.top - height + 8}, label, "start");
    *row = start + text_width(label) + 8;
  }
}

}  // namespace
}  // namespace svg

std::string chart_svg(const Chart& chart) {
  constexpr double axis_room = 46;
  const auto heat = std::ranges::find_if(chart.traces, svg::is_heat_map);
  const bool has_several_bands = std::ranges::count(chart.traces, Style::band, &Trace::style) > 1;
  const double row_height = chart.traces.front().style == Style::box || !chart.x.categories.empty() ? 38 : 22;
  const double width = chart.wide ? 900 : 600;

  svg::Plot plot = svg::plot_for(chart);
  std::vector<svg::Scale::Tick> y_ticks = plot.y.ticks(8);
  for (svg::Scale::Tick& tick : y_ticks) tick.label = svg::shortened(tick.label, 36);
  plot.left = std::min(svg::widest_label(y_ticks) + (chart.y.label.empty() ? 14 : 34), width / 2);
  plot.right = width - (heat != chart.traces.end() ? 96 : chart.x.kind == AxisKind::dates ? 56 : 28);
  svg::Canvas canvas;
  plot.top = svg::draw_legend(canvas, chart, plot.left, width, has_several_bands) + (chart.x.on_top ? axis_room : 16);
  if (!chart.marks.empty()) plot.top += 2 * svg::line_height - 8;
  plot.bottom =
      plot.top + (chart.y.categories.empty() ? 300 : row_height * static_cast<double>(chart.y.categories.size()));
  // Categories run from the high end of a scale to the low one.
  chart.x.categories.empty() ? plot.x.place(plot.left, plot.right) : plot.x.place(plot.right, plot.left);
  plot.y.place(plot.bottom, plot.top);

  svg::draw_axes(canvas, chart, plot, y_ticks);
  if (heat != chart.traces.end()) svg::draw_heat_map(canvas, plot, *heat);
  // A little wider than the plot, so that a marker on its edge is whole.
  canvas.append(
      fmt::format(R"(<clipPath id="plot"><rect x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}"/></clipPath>)"
                  "\n<g clip-path=\"url(#plot)\">\n",
                  plot.left - 6, plot.top - 9, plot.right - plot.left + 15, plot.bottom - plot.top + 18));
  for (const Trace& trace : chart.traces) {
    if (trace.style == Style::band) svg::shade_band(canvas, plot, trace);
  }
  for (std::size_t k = chart.traces.size(); k-- > 0;) svg::draw_trace(canvas, plot, chart.traces[k], has_several_bands);
  canvas.append("</g>\n");
  svg::draw_marks(canvas, chart, plot);

  return fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1:.0f}" viewBox="0 0 {0} {1:.0f}"
     font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{2}" stroke-linejoin="round">
<title>{3}</title>
<desc>{4}</desc>
<rect width="100%" height="100%" fill="white"/>
{5}</svg>
)",
                     width, plot.bottom + (chart.x.on_top ? 10 : axis_room), svg::ink, xml_text(chart.title),
                     xml_text(chart.caption), canvas.markup());
}

}  // namespace flockfit::report
