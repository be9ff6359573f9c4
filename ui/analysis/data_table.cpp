#include "ui/analysis/data_table.h"

#include <algorithm>

#include <QHeaderView>
#include <QLineEdit>

#include "ui/common/qt_text.h"
#include "ui/common/widgets.h"

namespace streamscope {
namespace {

/// Equal keys keep the order of the rows' numbers.
template <class Key>
void sortBy(std::vector<std::size_t>& rows, const std::function<Key(std::size_t)>& keyOf,
            Qt::SortOrder order) {
  std::vector<std::pair<Key, std::size_t>> keyed;
  keyed.reserve(rows.size());
  for (const std::size_t row : rows) {
    keyed.emplace_back(keyOf(row), row);
  }
  std::ranges::stable_sort(keyed, [order](const auto& a, const auto& b) {
    return order == Qt::AscendingOrder ? a.first < b.first : b.first < a.first;
  });
  std::ranges::transform(keyed, rows.begin(), &std::pair<Key, std::size_t>::second);
}

}  // namespace

class DataTable::Rows : public QAbstractTableModel {
 public:
  using QAbstractTableModel::QAbstractTableModel;

  void present(std::size_t rows, std::vector<Column> columns, Wanted wanted) {
    beginResetModel();
    total_ = rows;
    columns_ = std::move(columns);
    wanted_ = std::move(wanted);
    arrange();
    endResetModel();
  }

  void filter(const QString& text) {
    words_.clear();
    for (const QString& word : text.split(' ', Qt::SkipEmptyParts)) {
      words_.push_back(word.toStdString());
    }
    present(total_, columns_, wanted_);
  }

  void sort(int column, Qt::SortOrder order) override {
    sortColumn_ = static_cast<std::size_t>(column);
    order_ = order;
    present(total_, columns_, wanted_);
  }

  [[nodiscard]] std::size_t rowAt(const QModelIndex& index) const { return shown_[index.row()]; }

  [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
    return parent.isValid() ? 0 : static_cast<int>(shown_.size());
  }
  [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override {
    return static_cast<int>(columns_.size());
  }

  [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                    int role) const override {
    if (orientation != Qt::Horizontal || section >= columnCount({})) {
      return {};
    }
    return role == Qt::DisplayRole ? columns_[section].title : alignment(columns_[section], role);
  }

  [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
    const Column& column = columns_[index.column()];
    if (role != Qt::DisplayRole) {
      return alignment(column, role);
    }
    if (column.text) {
      return oneLine(column.text(rowAt(index)));
    }
    const std::optional<Nanos> time = column.time(rowAt(index));
    if (time && column.format) {
      return column.format(*time);
    }
    return time ? toQt(formatSignedDuration(*time)) : QString();
  }

 private:
  static std::string formatSignedDuration(Nanos time) {
    return (time < 0 ? "−" : "") + formatDuration(std::abs(time));
  }

  static QVariant alignment(const Column& column, int role) {
    const Qt::Alignment side = column.text ? Qt::AlignLeft : Qt::AlignRight;
    return role == Qt::TextAlignmentRole ? QVariant((side | Qt::AlignVCenter).toInt()) : QVariant();
  }

  [[nodiscard]] bool matches(std::size_t row) const {
    return std::ranges::all_of(words_, [&](const std::string& word) {
      return std::ranges::any_of(columns_, [&](const Column& column) {
        return column.text && containsIgnoringCase(column.text(row), word);
      });
    });
  }

  void arrange() {
    shown_.clear();
    for (std::size_t row = 0; row < total_; ++row) {
      if ((!wanted_ || wanted_(row)) && matches(row)) {
        shown_.push_back(row);
      }
    }
    if (sortColumn_ < columns_.size()) {
      const Column& column = columns_[sortColumn_];
      column.text ? sortBy(shown_, column.text, order_) : sortBy(shown_, column.time, order_);
    }
  }

  std::size_t total_ = 0;
  std::vector<Column> columns_;
  Wanted wanted_;
  std::vector<std::string> words_;
  std::size_t sortColumn_ = 0;  ///< Past the last for none.
  Qt::SortOrder order_ = Qt::AscendingOrder;
  std::vector<std::size_t> shown_;
};

DataTable::DataTable(const QString& name, const QString& filterHint)
    : rows_(new Rows(this)), view_(new QTableView) {
  auto* filter = new QLineEdit;
  filter->setObjectName(name + "-filter");
  filter->setPlaceholderText(filterHint);
  filter->setClearButtonEnabled(true);
  filter->setAccessibleName(tr("Filter of the %1").arg(name));
  view_->setAccessibleName(tr("Table of %1").arg(name));
  view_->setObjectName(name);
  view_->setModel(rows_);
  view_->setFrameShape(QFrame::NoFrame);
  view_->setShowGrid(false);
  view_->setWordWrap(false);
  view_->setAlternatingRowColors(true);
  view_->setTabKeyNavigation(false);
  view_->setSelectionBehavior(QAbstractItemView::SelectRows);
  view_->setSelectionMode(QAbstractItemView::SingleSelection);
  view_->verticalHeader()->hide();
  view_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
  view_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
  view_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  view_->horizontalHeader()->setHighlightSections(false);
  view_->horizontalHeader()->setSortIndicatorClearable(true);
  view_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
  view_->setSortingEnabled(true);

  auto* layout = tightLayout<QVBoxLayout>(this, 2);
  layout->addWidget(filter);
  layout->addWidget(view_);

  connect(filter, &QLineEdit::textChanged, rows_, &Rows::filter);
  connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
          [this](const QItemSelection& selected) {
            if (!selected.isEmpty()) {
              emit rowChosen(rows_->rowAt(selected.first().topLeft()));
            }
          });
}

void DataTable::present(std::size_t rows, std::vector<Column> columns, Wanted wanted) {
  const auto wide = std::ranges::find(columns, true, &Column::isWide);
  const int stretched = wide == columns.end() ? -1 : static_cast<int>(wide - columns.begin());
  rows_->present(rows, std::move(columns), std::move(wanted));
  if (stretched >= 0) {
    constexpr int kLettersInAColumn = 16;
    QHeaderView& header = *view_->horizontalHeader();
    header.setSectionResizeMode(QHeaderView::Interactive);
    for (int column = 0; column < header.count(); ++column) {
      header.resizeSection(column, kLettersInAColumn * fontMetrics().averageCharWidth());
    }
    header.setSectionResizeMode(stretched, QHeaderView::Stretch);
  }
}

}  // namespace streamscope
