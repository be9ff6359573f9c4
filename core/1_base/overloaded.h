#pragma once

#include <concepts>

namespace streamscope {

/// For a visitor's case that takes several types. Unlike a catch-all, it lets no new one through.
template <class T, class... Listed>
concept OneOf = (std::same_as<T, Listed> || ...);

/// Joins lambdas into one visitor for `std::visit`.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace streamscope
