#include "model/file/error_scale_json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "model/file/packed.hpp"

namespace flockfit::model {

Json error_scale_json(const ErrorScale& scale) {
  Json curves = Json::array();
  for (const Curve& curve : scale.curves) {
    curves.push_back({{"input", curve.input}, {"knots", curve.knots}, {"values", curve.values}});
  }
  return {{"inputs", scale.inputs},
          {"anchors", pack(scale.anchors)},
          {"curves", std::move(curves)},
          {"usual_distance", scale.usual_distance},
          {"most_added", scale.most_added}};
}

ErrorScale read_error_scale(const Json& saved, std::size_t columns) {
  ErrorScale scale{.inputs = saved.at("inputs").get<data::InputMap>(),
                   .anchors = unpack_matrix(saved, "anchors", columns),
                   .usual_distance = saved.at("usual_distance").get<double>(),
                   .most_added = saved.at("most_added").get<double>()};
  bool whole = scale.inputs.columns.size() == columns && scale.anchors.rows() > 0 && scale.most_added >= 0;
  for (const Json& item : saved.at("curves")) {
    const Curve& curve = scale.curves.emplace_back(Curve{item.at("input"), item.at("knots").get<std::vector<double>>(),
                                                         item.at("values").get<std::vector<double>>()});
    whole = whole && curve.input < columns + 2 && !curve.knots.empty() && curve.knots.size() == curve.values.size() &&
            std::ranges::is_sorted(curve.knots);
  }
  if (!whole) throw InputError("the scale of its intervals contradicts itself");
  return scale;
}

}  // namespace flockfit::model
