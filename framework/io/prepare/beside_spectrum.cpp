#include "io/prepare/beside_spectrum.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "data/input_map.hpp"
#include "io/table/words.hpp"

namespace flockfit::data {

void warn_of_columns_beside_spectrum(Dataset& dataset) {
  // A shorter run of correlated columns may be the hours of a day, or a row of sensors.
  constexpr std::size_t fewest_spectrum_columns = 30;
  constexpr std::size_t most_others = 10;
  const std::vector<Feature>& features = dataset.schema.features;
  if (features.size() <= fewest_spectrum_columns) return;
  const Indices feature_of = column_features(features);
  std::vector<bool> in_spectrum(features.size(), false);
  std::size_t spectrum_columns = 0;
  for (const auto& [first, count] : find_spectra(dataset.train.x)) {
    for (std::size_t column = first; column < first + count; ++column) in_spectrum[feature_of[column]] = true;
    spectrum_columns += count;
  }
  // A lone column between two stretches is a noisy channel, so only those at the table's ends count.
  const auto first = static_cast<std::size_t>(std::ranges::find(in_spectrum, true) - in_spectrum.begin());
  const auto end =
      static_cast<std::size_t>(in_spectrum.rend() - std::find(in_spectrum.rbegin(), in_spectrum.rend(), true));
  std::vector<std::string> others;
  for (std::size_t f = 0; f < features.size(); ++f) {
    if ((f < first || f >= end) && features[f].type() == ColumnType::number) others.push_back(quote(features[f].name));
  }
  if (spectrum_columns < fewest_spectrum_columns || others.empty() || others.size() > most_others) return;
  dataset.warnings.push_back(fmt::format(
      "Beside the spectrum ({} to {}), the model also takes {} as input. A lab value that new samples will lack "
      "makes the errors look too good: leave it out with data.ignore.",
      quote(features[first].name), quote(features[end - 1].name), first_few(others, most_others)));
}

}  // namespace flockfit::data
