#pragma once

#include <vector>

#include "core/2_rules/cuda_functions.h"
#include "core/3_trace/string_pool.h"

namespace streamscope {

/// `describeFunction` for the names of a pool, worked out once for each name that is asked for.
class FunctionsByName {
 public:
  explicit FunctionsByName(const StringPool& names) : names_(names) {}

  CudaFunction operator[](StringId name) {
    const bool isKnown = name.value() < places_.size() && places_[name.value()];
    return isKnown ? known_[places_[name.value()].value()] : describe(name);
  }

 private:
  [[gnu::noinline]] CudaFunction describe(StringId name) {
    if (!name) {
      return {.api = Api::Runtime};
    }
    places_.resize(names_.size());
    places_[name.value()] = Index<CudaFunction>(known_.size());
    return known_.emplace_back(describeFunction(names_[name]));
  }

  const StringPool& names_;
  std::vector<Index<CudaFunction>> places_;
  std::vector<CudaFunction> known_;
};

}  // namespace streamscope
