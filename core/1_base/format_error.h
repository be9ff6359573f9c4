#pragma once

#include <stdexcept>

namespace streamscope {

/// Bytes that are not what their format promises. Whoever knows their origin names it.
class FormatError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Bytes that go past a limit. Unlike damaged ones, they are refused whole.
class LimitError : public FormatError {
 public:
  using FormatError::FormatError;
};

}  // namespace streamscope
