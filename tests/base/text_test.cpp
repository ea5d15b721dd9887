#include "base/text.hpp"

#include "support/catch.hpp"

using namespace flockfit;

TEST_CASE("splitting trims spaces and keeps empty parts") {
  CHECK(split(" gwo + nelder-mead+", '+') == std::vector<std::string>{"gwo", "nelder-mead", ""});
}

TEST_CASE("a suggestion is the nearest name, whatever the letter case") {
  const std::vector<std::string> names{"seconds", "evaluations", "generations"};
  CHECK_THAT(suggest("EVALUATONS", names), mentions("Did you mean 'evaluations'?"));
}
