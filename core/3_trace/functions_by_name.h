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
    if (!name) {
      return {.api = Api::Runtime};
    }
    if (name.value() >= places_.size()) {
      places_.resize(name.value() + 1);
    }
    Index<CudaFunction>& place = places_[name.value()];
    if (!place) {
      place = Index<CudaFunction>(known_.size());
      known_.push_back(describeFunction(names_[name]));
    }
    return known_[place.value()];
  }

 private:
  const StringPool& names_;
  std::vector<Index<CudaFunction>> places_;
  std::vector<CudaFunction> known_;
};

}  // namespace streamscope
