#pragma once

#include <string>

namespace streamscope {

/// The scenario format as a JSON Schema (draft 7), for editors. It follows from schema.h. It spells
/// keywords in lower case only, and cannot tell what an expression will come to.
std::string scenarioJsonSchema();

}  // namespace streamscope
