#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string_view>

#include "io/table/container.hpp"

namespace flockfit::data {

/// Opens a container of variables in a child process, which sends its cells back. The child gets processor time and
/// memory in proportion to `file_bytes`. If it crashes or uses them up, the call throws InputError with `refusal`.
[[nodiscard]] std::unique_ptr<Container> open_isolated(const std::function<std::unique_ptr<Container>()>& open,
                                                       std::size_t file_bytes, std::string_view refusal);

}  // namespace flockfit::data
