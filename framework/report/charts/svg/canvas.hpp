// The shapes of a picture, as SVG text. Positions are in pixels from the top left.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "report/charts/svg/scale.hpp"

namespace flockfit::report::svg {

inline constexpr const char* ink = palette[black];

struct Spot {
  double x;
  double y;
};

struct Pen {
  std::string_view colour = ink;
  double width = 1;
  std::string_view dashes = {};
};

/// About what the text takes in the picture's font.
[[nodiscard]] double text_width(std::string_view text);

class Canvas {
 public:
  /// A spot that is not finite leaves a gap.
  void line(std::span<const Spot> spots, const Pen& pen);
  void line(Spot from, Spot to, const Pen& pen);
  void area(std::span<const Spot> corners, std::string_view colour, double opacity = 1);
  void rectangle(Spot corner, Spot opposite, std::string_view colour, double opacity = 1);

  /// `shape` picks a circle, a square, a triangle and so on. `paint` holds SVG attributes.
  void markers(std::span<const Spot> spots, int shape, double radius, std::string_view paint);

  /// `anchor` is "start", "middle" or "end". The text is centred on the spot's height, or with `upright` reads upwards.
  void text(Spot spot, std::string_view words, std::string_view anchor, bool upright = false);

  void append(std::string_view markup) { markup_ += markup; }
  [[nodiscard]] const std::string& markup() const { return markup_; }

 private:
  std::string markup_;
};

/// The part of a picture that the axes span.
struct Plot {
  Scale x;
  Scale y;
  double left = 0;
  double right = 0;
  double top = 0;
  double bottom = 0;

  [[nodiscard]] Spot at(double across, double up) const { return {x.pixel(across), y.pixel(up)}; }
};

/// Colours the plot by a trace of the style `surface` or `grid`, and puts a colour bar on its right.
void draw_heat_map(Canvas& canvas, const Plot& plot, const Trace& trace);

}  // namespace flockfit::report::svg
