#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/reader.hpp"
#include "plugins.hpp"

// What is accepted can be written, and what is written is accepted.
void try_input(std::string_view bytes) {
  using namespace flockfit;
  const host::Catalog& catalog = installed_plugins();
  const pipeline::Pipeline read = pipeline::parse_pipeline(bytes, "fuzz.toml", {}, catalog);
  const std::string written = pipeline::to_toml(read, catalog);
  require_accepted(written, [&] { return pipeline::parse_pipeline(written, "written.toml", {}, catalog); });
}
