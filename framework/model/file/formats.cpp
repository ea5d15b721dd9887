#include "model/file/formats.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/error.hpp"
#include "base/installation.hpp"
#include "model/file/document.hpp"

namespace flockfit::model {
namespace {

void require_known_within(const std::string& place, const Json& saved, const Json& known) {
  const auto refuse = [&](const std::string& what) {
    throw InputError("{} has {}, which flockfit {} does not know", place, what, version());
  };
  if (saved.is_array() && known.is_array() && !known.empty()) {
    for (std::size_t k = 0; k < saved.size(); ++k) {
      if (saved[k].is_structured()) require_known_within(place, saved[k], known[std::min(k, known.size() - 1)]);
    }
  }
  if (!saved.is_object() || !known.is_object()) return;
  for (const char* tag : {"kind", "type"}) {
    if (!saved.contains(tag) || !known.contains(tag)) continue;
    // Iterating over a single value gives that value.
    if (std::find(known[tag].begin(), known[tag].end(), saved[tag]) == known[tag].end()) {
      refuse(fmt::format("the {} {:.60}", tag, saved[tag].dump()));
    }
  }
  for (const auto& item : saved.items()) {
    if (!known.contains(item.key())) refuse(fmt::format("the key '{:.60}'", item.key()));
    if (item.value().is_structured()) require_known_within("'" + item.key() + "'", item.value(), known[item.key()]);
  }
}

/// Moves these members to a new object. Others are dropped, as the reader of format 1 ignored them.
Json taken(Json& from, std::initializer_list<const char*> keys, Json to = Json::object()) {
  to = object_with_room(std::move(to));
  for (const char* key : keys) to[key] = std::move(from.at(key));
  return to;
}

}  // namespace

const Json& known_format() {
  static const Json known = [] {
    Json keys = Json::parse(R"({
      "format_version": null, "written_by": null, "checksum": null, "schema": null, "extents": null,
      "task": {
        "kind": ["regression", "classification"], "lowest": null, "highest": null, "lift_floor": null,
        "linear": null, "logarithmic": null, "offsets": null, "class_weights": null
      },
      "intervals": {
        "kind": ["absolute-residuals", "class-sets"], "count": null, "sizes": null, "growth": null,
        "recent": {"usual": null, "size": null},
        "scale": {
          "anchors": null, "usual_distance": null, "most_added": null,
          "curves": [{"input": null, "knots": null, "values": null}]
        }
      },
      "training": {"robust": null, "rows": null, "targets": null, "times": null},
      "terms": [{
        "kind": "kernel", "weight": null, "parameters": null, "bias": null, "alpha": null,
        "inputs": [{
          "kind": ["scaling", "recombination"], "fills": null, "normalized": null, "subtractions": null,
          "columns": [{"fill": null, "power": null, "centre": null, "spread": null, "low": null, "high": null}]
        }],
        "output": {"kind": ["log", "sqrt"], "shift": null, "highest": null, "correction": null},
        "kernel": [{"label": null, "plugin": null, "version": null, "options": null}],
        "centres": {"kind": ["mapped", "training-rows"], "values": null},
        "cells": {"anchors": null, "rows": null, "list": [{"bias": null, "members": null, "alpha": null}]}
      }]
    })");
    keys["intervals"]["scale"]["inputs"] = keys["terms"][0]["inputs"];
    return keys;
  }();
  return known;
}

void require_known(const Json& saved, const Json& known) {
  require_known_within("it", saved, known);
}

Json upgraded_from_format_1(Json old) {
  Json& regressor = old.at("regressor");
  Json term = taken(regressor, {"kernel", "parameters", "alpha"}, {{"kind", "kernel"}, {"weight", 1}});
  term["inputs"].push_back({{"kind", "scaling"}, {"columns", std::move(regressor.at("scaling"))}});
  term["bias"].push_back(regressor.at("bias"));
  term["centres"] = {{"kind", "mapped"}, {"values", std::move(regressor.at("centres"))}};
  if (regressor.contains("cells")) {
    term["cells"] = std::move(regressor["cells"]);
    for (Json& cell : term["cells"].at("list")) cell["bias"] = Json::array({cell.at("bias")});
  }

  Json saved = taken(old, {"schema", "extents"}, {{"task", {{"kind", "regression"}}}});
  saved["intervals"] = taken(old.at("intervals"), {"count", "sizes", "growth"}, {{"kind", "absolute-residuals"}});
  saved["training"] = taken(old, {"robust", "targets", "times"});
  saved["terms"].push_back(std::move(term));
  return saved;
}

}  // namespace flockfit::model
