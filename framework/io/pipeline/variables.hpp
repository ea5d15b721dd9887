#pragma once

#include "io/pipeline/pipeline.hpp"
#include "io/pipeline/toml_document.hpp"

namespace flockfit::pipeline {

/// Reads and checks the tables [variables.NAME], in the order of the file. Those that only the command line names come
/// last. The problem's other keys must have been read.
void read_variables(const TomlDocument& document, const toml::table& tables, ProblemOptions& problem);

}  // namespace flockfit::pipeline
