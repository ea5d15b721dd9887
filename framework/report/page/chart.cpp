#include "report/page/chart.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/json.hpp"
#include "base/names.hpp"

namespace flockfit::report {
namespace {

Json axis_json(const ChartAxis& axis) {
  Json json{{"label", axis.label}, {"kind", name_of(axis.kind)}, {"categories", axis.categories}};
  if (axis.low) json["low"] = *axis.low;
  if (axis.high) json["high"] = *axis.high;
  return json;
}

Json trace_json(const Trace& trace) {
  Json json{{"name", trace.name}, {"style", name_of(trace.style)}, {"colour", trace.colour}, {"box", trace.box}};
  json["details"] = trace.details;
  json["x"] = trace.x;
  json["y"] = trace.y;
  json["more"] = trace.more;
  return json;
}

}  // namespace

std::string chart_json(const Chart& chart) {
  Json json{{"title", chart.title}, {"x", axis_json(chart.x)}, {"y", axis_json(chart.y)}, {"marks", Json::array()}};
  for (const Chart::Mark& mark : chart.marks) json["marks"].push_back({{"label", mark.label}, {"x", mark.x}});
  json["traces"] = Json::array();
  for (const Trace& trace : chart.traces) json["traces"].push_back(trace_json(trace));
  std::string safe;
  for (const char letter : json.dump(-1, ' ', false, Json::error_handler_t::replace)) {
    letter == '<' ? safe += "\\u003c" : safe += letter;
  }
  return safe;
}

AxisKind fitting_kind(std::span<const double> values) {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  for (const double value : values) {
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  return low > 0 && high > 10 * low ? AxisKind::logarithmic : AxisKind::linear;
}

std::vector<std::size_t> evenly_spaced(std::size_t count, std::size_t most) {
  std::vector<std::size_t> positions(std::min(count, most));
  for (std::size_t index = 1; index < positions.size(); ++index) {
    positions[index] = index * (count - 1) / (positions.size() - 1);
  }
  return positions;
}

}  // namespace flockfit::report
