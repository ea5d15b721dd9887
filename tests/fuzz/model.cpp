#include "model/model.hpp"
#include "io/prepare/feature_matrix.hpp"

#include "model/file/model_file.hpp"
#include "plugins.hpp"

// A model that loads can predict, and can be saved and loaded again.
void try_input(std::string_view bytes) {
  using namespace flockfit;
  host::Catalog catalog = installed_plugins();
  const model::Model loaded = model::parse_model(bytes, "model.json", catalog);
  if (!loaded.schema.is_series()) {
    data::Table row;
    for (const data::KnownColumn& known : loaded.schema.known_columns()) {
      row.columns.push_back({.name = known.name, .type = known.type, .values = {0}, .levels = {"a"}});
    }
    Notes warnings;
    require(loaded.predict(data::feature_matrix(loaded.schema.features, row, {0}, warnings)).size() == 1);
  }
  const std::string saved = model::to_text(loaded);
  require_accepted(saved, [&] { return model::parse_model(saved, "saved.json", catalog); });
}
