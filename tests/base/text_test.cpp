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

TEST_CASE("a part of a name suggests that name") {
  const std::vector<std::string> names{"age", "Compressive strength (MPa)", "强度"};
  CHECK_THAT(suggest("Strength", names), mentions("Did you mean 'Compressive strength (MPa)'?"));
  CHECK_THAT(suggest("强", names), mentions("Did you mean '强度'?"));
}
