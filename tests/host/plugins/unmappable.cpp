#include <flockfit/kernel.hpp>

using namespace flockfit::sdk;

namespace {

struct Unmappable {
  static double entry(Values, Row, Row) { return 1; }
  static std::size_t dimensions(Values, std::size_t) { throw std::runtime_error("it lost count"); }
  static void map(Values, Rows, Tile) {}
};

}  // namespace

FLOCKFIT_PLUGIN(kernel<Unmappable>({.name = "unmappable", .summary = "Throws when asked for its map's dimensions"}))
