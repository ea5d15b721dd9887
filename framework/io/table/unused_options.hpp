#pragma once

#include "base/text.hpp"
#include "data/read_options.hpp"
#include "io/table/formats.hpp"

namespace flockfit::data {

/// A note for each key of [data] that is meant for another format. New data inherits options from the training file,
/// which may have had that format, so those get no note.
[[nodiscard]] Notes unused_options(FileFormat format, const ReadOptions& options, bool is_new_data);

}  // namespace flockfit::data
