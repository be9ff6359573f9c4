#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <QTableView>

#include "core/1_base/units.h"

namespace streamscope {

/// A table that sorts by any column and filters by any words. It keeps only the order of its rows,
/// where Qt's proxy model would make a value of every cell, so that a million rows stay quick.
class DataTable : public QWidget {
  Q_OBJECT

 public:
  /// It has either texts or times. The functions own what they read.
  struct Column {
    QString title;
    std::function<std::string_view(std::size_t)> text;
    std::function<std::optional<Nanos>(std::size_t)> time;
    std::function<QString(Nanos)> format;  ///< For numbers that are not times.
    bool isWide = false;                   ///< It takes all that the others do not need.
  };

  explicit DataTable(const QString& name,
                     const QString& filterHint = tr("Filter by name, stream or cause"));

  /// Says whether to list a row. It owns what it reads.
  using Wanted = std::function<bool(std::size_t)>;

  void present(std::size_t rows, std::vector<Column> columns, Wanted wanted = {});

 signals:
  /// By its number before sorting and filtering.
  void rowChosen(std::size_t row);

 private:
  class Rows;

  Rows* rows_;
  QTableView* view_;
};

}  // namespace streamscope
