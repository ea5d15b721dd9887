#include <flockfit/optimizer.hpp>

using namespace flockfit::sdk;

namespace {

Loop inner_step(Search& search) {
  Candidate first{search.guess()};
  co_await search.score(first);
  const std::string what = search.options.text("throws");
  if (what == "bad-input") throw BadInput("these options contradict each other");
  if (what == "number") throw 7;
  if (what == "undeclared") static_cast<void>(search.options.real("absent"));
  throw std::runtime_error("the swarm has fled");
}

Loop thrower(Search& search) {
  co_await inner_step(search);
}

}  // namespace

FLOCKFIT_PLUGIN(optimizer<thrower>({
    .name = "thrower",
    .summary = "Throws after its first point",
    .options = {choice("throws", "error", "error,bad-input,number,undeclared", "What it throws")},
}))
