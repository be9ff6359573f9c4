#pragma once

#include <dlfcn.h>

#define STREAMSCOPE_SPELLING(name) #name
/// Declares a member for the function in `library` that the headers mean by that name, or null.
#define STREAMSCOPE_FUNCTION(name) /* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator. */ \
  decltype(&::name) name =                                                                         \
      reinterpret_cast<decltype(&::name)>(::dlsym(library, STREAMSCOPE_SPELLING(name)))
