#include "model/file/cells_json.hpp"

#include <nlohmann/json.hpp>

#include "base/error.hpp"
#include "model/file/packed.hpp"

namespace flockfit::model {

Json cells_json(const Cells& cells) {
  Json list = Json::array();
  for (const Cells::Cell& cell : cells.list) {
    const std::vector<double> members(cell.members.begin(), cell.members.end());
    list.push_back({{"bias", cell.bias}, {"members", pack(members)}, {"alpha", pack(cell.alpha)}});
  }
  return {{"anchors", pack(cells.anchors)}, {"rows", pack(cells.rows)}, {"list", std::move(list)}};
}

Cells read_cells(const Json& saved, std::size_t columns) {
  Cells cells{unpack_matrix(saved, "anchors", columns), unpack_matrix(saved, "rows", columns)};
  for (const Json& item : saved.at("list")) {
    Cells::Cell& cell = cells.list.emplace_back();
    for (const double member : unpack_list(item, "members")) {
      if (member < 0 || member >= static_cast<double>(cells.rows.rows()))
        throw InputError("a cell names a row that it lacks");
      cell.members.push_back(static_cast<std::size_t>(member));
    }
    cell.alpha = unpack_matrix(item, "alpha", 1);
    cell.bias = item.at("bias").get<double>();
    if (std::ssize(cell.members) != cell.alpha.size())
      throw InputError("a cell's members and weights differ in number");
  }
  if (std::ssize(cells.list) != cells.anchors.rows()) throw InputError("its cells and anchors differ in number");
  return cells;
}

}  // namespace flockfit::model
