#pragma once

#include <cstdint>

#include "core/1_base/overloaded.h"
#include "core/4_scenario/program/copies.h"

namespace streamscope::program {

enum class Access : std::uint8_t { Read, Write };

/// Calls `visit(region, access)` for all that a call reads or writes, really or by declaration.
template <class Visit>
void forEachAccess(const Call& call, const Program& program, const Visit& visit) {
  const auto visitAll = [&](const Accesses& accesses) {
    for (const Region& region : accesses.reads) {
      visit(region, Access::Read);
    }
    for (const Region& region : accesses.writes) {
      visit(region, Access::Write);
    }
  };
  std::visit(Overloaded{[&](const Kernel& kernel) {
                          if (kernel.loads) {
                            visit(program[kernel.loads], Access::Read);
                          }
                          visitAll(kernel.accesses);
                        },
                        [&](const Copy& copy) {
                          for (const Copy& part : partsOf(copy, program)) {
                            visit(part.from, Access::Read);
                            visit(part.to, Access::Write);
                          }
                        },
                        [&](const Memset& fill) { visit(fill.to, Access::Write); },
                        [&](const Callback& callback) { visitAll(callback.accesses); },
                        [&](const HostWork& work) { visitAll(work.accesses); },
                        [](const auto& /*other*/) {}},
             call.action);
}

}  // namespace streamscope::program
