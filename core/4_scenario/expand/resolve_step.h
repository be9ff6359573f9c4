#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/4_scenario/expand/flag_uses.h"
#include "core/4_scenario/expand/symbols.h"

namespace streamscope {

/// Its `label`, or else a kernel's name, or else its keyword.
std::string labelOf(const Step& step, const FieldReader& fields);

/// Turns steps that hold no others into calls. It must be given them in the order written, since
/// what a step means can depend on those before it.
class StepResolver {
 public:
  StepResolver(Symbols& symbols, Program& program);

  /// The call that a step makes with the names now in scope.
  program::Call resolve(const Step& step, const FieldReader& fields);

  /// By flag, how many awaits the present thread has behind it, its parent's included.
  std::vector<std::uint32_t> awaits;

 private:
  /// `call` has all but its action.
  program::Action action(const Step& step, const FieldReader& fields, const program::Call& call);
  program::Kernel kernel(const Step& step, const FieldReader& fields);
  program::Kernel collective(const FieldReader& fields);
  void addLoad(const FieldReader& fields, program::Kernel& kernel);
  bool isFirstUse(const Step& step, const FieldReader& fields);
  program::Sync sync(const FieldReader& fields);
  program::Action query(const FieldReader& fields);
  program::Action signal(const FieldReader& fields, const program::Call& call);
  program::Action await(const FieldReader& fields, const program::Call& call);
  program::Action alloc(const FieldReader& fields, const program::Call& call);
  program::Action free(const FieldReader& fields, const program::Call& call);
  Index<program::Buffer> changeAllocation(const FieldReader& fields, bool allocate);
  Index<program::Buffer> changeRegistration(const FieldReader& fields, bool registered);

  Symbols& symbols_;
  Program& program_;
  FlagUses flags_{program_};
  std::vector<bool> hasOpenAlloc_;  ///< By buffer: whether an `alloc` has had no `free` yet.
  std::set<Index<program::Buffer>> fromPool_;  ///< Buffers whose latest `alloc` was in a stream.
  std::set<std::pair<StepId, std::string>> loadedKernels_;
};

}  // namespace streamscope
