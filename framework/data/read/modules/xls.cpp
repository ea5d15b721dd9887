// Binary Excel workbooks, through FreeXL. It gives dates as ISO text, and nothing for cells with formulas.
#include <freexl.h>

#include <memory>

#include "base/error.hpp"
#include "data/read/container.hpp"
#include "data/read/limits.hpp"

namespace flockfit::data {
namespace {

void check_freexl(int status) {
  if (status == FREEXL_OK) return;
  throw InputError(
      "it is damaged, locked with a password, or no Excel workbook (FreeXL error {}). Save it as .xlsx or CSV.",
      status);
}

Cell cell_from(const FreeXL_CellValue& content) {
  switch (content.type) {
    case FREEXL_CELL_NULL:
      return {};
    case FREEXL_CELL_INT:
      return {.kind = CellKind::number, .value = static_cast<double>(content.value.int_value)};
    case FREEXL_CELL_DOUBLE:
      return number_cell(content.value.double_value);
    default:
      return {.text = content.value.text_value == nullptr ? "" : content.value.text_value};
  }
}

class XlsWorkbook : public Container {
 public:
  explicit XlsWorkbook(const char* path) {
    const void* handle = nullptr;
    const int status = freexl_open(path, &handle);
    file_.reset(handle);
    check_freexl(status);
    if (info(FREEXL_BIFF_PASSWORD) == FREEXL_BIFF_OBFUSCATED) {
      throw InputError("it is locked with a password. Save it without one.");
    }
    sheets_.resize(static_cast<unsigned short>(info(FREEXL_BIFF_SHEET_COUNT)));
    for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
      const char* name = nullptr;
      check_freexl(freexl_get_worksheet_name(file_.get(), sheet, &name));
      sheets_[sheet].name = name == nullptr ? "" : name;
    }
  }

  [[nodiscard]] const std::vector<ContainerPart>& parts() const override { return sheets_; }

  void read(std::size_t part, const CellSink& sink) override {
    unsigned rows = 0;
    unsigned short columns = 0;
    check_freexl(freexl_select_active_worksheet(file_.get(), part));
    check_freexl(freexl_worksheet_dimensions(file_.get(), &rows, &columns));
    limits::check_table(rows, columns);
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned short column = 0; column < columns; ++column) {
        FreeXL_CellValue content{};
        check_freexl(freexl_get_cell_value(file_.get(), row, column, &content));
        const Cell cell = cell_from(content);
        if (!cell.empty() && !sink(row, column, cell)) return;
      }
    }
  }

 private:
  [[nodiscard]] unsigned info(unsigned short what) const {
    unsigned value = 0;
    check_freexl(freexl_get_info(file_.get(), what, &value));
    return value;
  }

  std::unique_ptr<const void, int (*)(const void*)> file_{nullptr, freexl_close};
  std::vector<ContainerPart> sheets_;
};

}  // namespace
}  // namespace flockfit::data

flockfit::data::Container* flockfit_open_container(const char* path) {
  return new flockfit::data::XlsWorkbook(path);
}
