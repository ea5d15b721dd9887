#include "report/json_text.hpp"

#include <nlohmann/json.hpp>

namespace flockfit::report {

std::string json_text(const Json& document) {
  return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace flockfit::report
