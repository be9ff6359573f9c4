#pragma once

#include "core/1_base/value.h"

namespace streamscope {

/// Applies one of + - * / %, following the units: a size over a size is a number, and a time plus a
/// size is a `ValueError`. A bare whole number may stand for bytes. Unless a fraction takes part,
/// division rounds down, and the remainder takes the divisor's sign.
Value calculate(const Value& left, char operation, const Value& right);

/// Orders two numbers, times or sizes.
std::partial_ordering order(const Value& left, const Value& right);

/// Compares values of any one kind. Text is compared without regard to letter case.
bool equal(const Value& left, const Value& right);

}  // namespace streamscope
