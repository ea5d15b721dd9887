// What the encodings of features have in common.
#pragma once

#include <algorithm>
#include <flockfit/encoding.hpp>
#include <flockfit/nearest.hpp>

namespace flockfit::sdk {

/// For each feature, whether this option lists it.
inline std::vector<bool> listed_features(const EncodingTask& task, const char* option) {
  std::vector<bool> listed(task.features.size(), false);
  for (const std::string& name : task.options.list(option)) {
    const auto found = std::ranges::find(task.features, name);
    if (found == task.features.end()) {
      throw BadInput(std::string(option) + " names '" + name + "', which is not a feature. Did you mean '" +
                     nearest(name, task.features) + "'?");
    }
    listed[found - task.features.begin()] = true;
  }
  return listed;
}

/// The positions of the switches above the threshold. If there are more than `most`, the highest win.
inline std::vector<std::size_t> switches_on(Coordinates switches, double threshold, std::size_t most) {
  std::vector<std::size_t> on;
  for (std::size_t j = 0; j < switches.size(); ++j) {
    if (switches[j] > threshold) on.push_back(j);
  }
  if (on.size() > most) {
    std::ranges::stable_sort(on, [&](std::size_t a, std::size_t b) { return switches[a] > switches[b]; });
    on.resize(most);
  }
  return on;
}

}  // namespace flockfit::sdk
