#include <set>

#include "plasma/io/dataset.hpp"
#include "plasma/io/netcdf.hpp"
#include "plasma/io/scan/files.hpp"

namespace tercet::plasma::io {
namespace {

using Label = NetcdfFile::Label;

/// Readers refuse a file whose strings are not UTF-8.
std::string valid(const std::string& text) { return Json::parse(json_text(text)); }

/// Returns the dimension's name, which xarray can take as a keyword.
std::string add_axis(NetcdfFile& file, const ScanAxis& axis) {
  Label label{axis.key, "as in the case file", axis.key};
  std::ranges::replace(label.name, '.', '_');
  if (std::ranges::all_of(axis.values, &Json::is_number)) {
    file.dimension(label, Json(axis.values).get<std::vector<double>>());
  } else {
    std::vector<std::string> texts(axis.values.size());
    std::ranges::transform(axis.values, texts.begin(),
                           [](const Json& value) { return valid(text_of(value)); });
    file.dimension(label, texts);
  }
  return label.name;
}

/// The rows on the file's grid. If any point has a list of modes, that has a last dimension n.
class Table {
 public:
  Table(NetcdfFile& file, const Scan& scan, const ScanOutcome& outcome) : file_(file) {
    for (const ScanAxis& axis : scan.axes) dimensions_.push_back(add_axis(file, axis));
    std::set<std::int32_t> modes;
    for (const PointResults& point : outcome.points) {
      has_n_ = has_n_ || point.rows.size() > 1;
      for (const ScanRow& row : point.rows)
        modes.insert(static_cast<std::int32_t>(row.n.value_or(0)));
    }
    if (has_n_) {
      file.dimension({"n", "1", "toroidal mode number"}, std::vector(modes.begin(), modes.end()));
      dimensions_.emplace_back("n");
    }
    for (std::size_t place = 0; place < scan.points.size(); ++place) {
      const std::vector<ScanRow>& rows = outcome.points[place].rows;
      const std::string folder = folder_of(scan.points[place]);
      if (!has_n_) cells_.push_back({&rows.front(), folder});
      for (auto n = modes.begin(); has_n_ && n != modes.end(); ++n) {
        const auto row = std::ranges::find(rows, static_cast<std::uint32_t>(*n), &ScanRow::n);
        cells_.push_back({row == rows.end() ? &unasked_ : &*row, folder});
      }
    }
  }

  void write() {
    if (std::ranges::any_of(cells_, [](const Cell& cell) { return cell.row->n.has_value(); })) {
      if (!has_n_) {
        file_.coordinate({"n", "1", "toroidal mode number"}, dimensions_,
                         column([](const Cell& cell) { return 1. * cell.row->n.value_or(0); }));
      }
      file_.coordinate({"k_theta_rho", "1", "k_theta rho_i at r = a/2"}, dimensions_,
                       column([](const Cell& cell) { return cell.row->k_theta; }));
    }
    std::set<std::string> written;
    for (const Cell& cell : cells_) {
      for (const ScanResult& result : cell.row->results) {
        if (written.insert(result.name).second) write_result(result);
      }
    }
    add({"converged", "1", "1 if the run ended with no doubt about its results, else 0"},
        [](const Cell& cell) -> std::int8_t { return cell.row->reason.empty() ? 1 : 0; });
    add({"reason", "1", "why it has not converged"},
        [](const Cell& cell) { return valid(cell.row->reason); });
    add({"folder", "1", "where the point's own files are"},
        [](const Cell& cell) { return cell.folder; });
  }

 private:
  struct Cell {
    const ScanRow* row;
    std::string folder;
  };

  template <class ValueOf>
  [[nodiscard]] std::vector<std::invoke_result_t<ValueOf, Cell>> column(ValueOf value_of) const {
    std::vector<std::invoke_result_t<ValueOf, Cell>> values(cells_.size());
    std::ranges::transform(cells_, values.begin(), value_of);
    return values;
  }

  template <class ValueOf>
  void add(const Label& label, ValueOf value_of) {
    file_.variable(label, dimensions_, column(value_of));
  }

  void write_result(const ScanResult& result) {
    const auto add_part = [&](const char* suffix, const char* prefix, double ScanResult::* part) {
      add({result.name + suffix, std::string(result.units), prefix + result.long_name},
          [&](const Cell& cell) {
            const auto own = std::ranges::find(cell.row->results, result.name, &ScanResult::name);
            return own == cell.row->results.end() ? missing : (*own).*part;
          });
    };
    add_part("", "", &ScanResult::mean);
    add_part("_error", "error of ", &ScanResult::error);
  }

  NetcdfFile& file_;
  std::vector<std::string> dimensions_;
  std::vector<Cell> cells_;
  bool has_n_ = false;
  ScanRow unasked_{.reason = "not one of the point's modes"};
};

}  // namespace

void write_dataset(const std::filesystem::path& file, const Scan& scan,
                   const ScanOutcome& outcome) {
  NetcdfFile dataset(file);
  describe_case(dataset, "scan", scan.points.front().plan.given, outcome.status);
  Table(dataset, scan, outcome).write();
  dataset.flush();
}

}  // namespace tercet::plasma::io
