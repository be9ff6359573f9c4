#include "core/3_trace/renumbering.h"

#include <algorithm>

namespace streamscope {
namespace {

class RowCopier {
 public:
  RowCopier(const Renumbering& ids, const Trace& from, Trace& to)
      : ids_(ids), from_(from), to_(to), names_(from.strings.size()) {}

  template <class Row>
  void copy(const Table<Row>& source, Table<Row>& target) {
    for (const Index<Row> id : source.ids()) {
      if (const Index<Row> place = ids_[id]; place.value() == target.size()) {
        target.add(adjusted(source[id]));
      } else if (place) {
        target.growTo(place.value() + 1);
        target.set(place, adjusted(source[id]));
      }
    }
  }

 private:
  template <class Row>
  Row adjusted(Row row) {
    if constexpr (std::is_same_v<Row, Mark>) {
      row.basis = row.record && !ids_[row.record] ? Basis::Missing : row.basis;
    }
    if constexpr (requires { row.graph; }) {
      row.graph += row.graph == 0 ? 0 : ids_.graphOffset;
    }
    if constexpr (requires { row.process; }) {
      row.process += ids_.processOffset;
    }
    forEachField(row, [this](std::string_view /*name*/, auto& cell) { this->adjust(cell); });
    return row;
  }

  template <class Row>
  void adjust(Index<Row>& id) const {
    id = ids_[id];
  }
  void adjust(StringId& name) {
    if (name) {
      StringId& known = names_[name.value()];
      name = known = known ? known : to_.strings.intern(from_.strings[name]);
    }
  }
  void adjust(HostId& host) {
    if (host) {
      hosts_.resize(std::max<std::size_t>(hosts_.size(), host.value() + 1));
      HostId& known = hosts_[host.value()];
      const bool isNamed = host.value() < from_.hostNames.size();
      host = known = known ? known : addHost(to_, isNamed ? from_.hostNames[host.value()] : "");
    }
  }
  void adjust(StepId& id) const { id = ids_.keepsSteps ? id : StepId(); }
  void adjust(CallPosition& id) const { id = ids_.keepsSteps ? id : CallPosition(); }
  static void adjust(Rank& /*rank*/) {}
  static void adjust(auto& /*value*/) {}

  const Renumbering& ids_;
  const Trace& from_;
  Trace& to_;
  std::vector<StringId> names_;
  std::vector<HostId> hosts_;
};

}  // namespace

Renumbering::Renumbering(const Trace& from) {
  forEachTable(from, [this]<class Row>(std::string_view /*name*/, const Table<Row>& table) {
    of<Row>().resize(table.size());
  });
}

void Renumbering::copyRows(const Trace& from, Trace& to) const {
  RowCopier copier(*this, from, to);
  forEachTablePair(from, to,
                   [&](const auto& source, auto& target) { copier.copy(source, target); });
}

}  // namespace streamscope
