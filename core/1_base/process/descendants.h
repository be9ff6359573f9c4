#pragma once

#include <vector>

#include <sys/types.h>

namespace streamscope {

std::vector<pid_t> childrenOf(pid_t parent);

/// From now on, a descendant whose parent ends becomes our child, whatever session it is in.
void adoptOrphans();

/// Kills and reaps our children, and so, after `adoptOrphans`, all our descendants.
void killDescendants();

}  // namespace streamscope
