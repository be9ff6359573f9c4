#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/1_base/error.h"
#include "core/1_base/process/child_process.h"
#include "core/7_session/remote/remote.h"

namespace streamscope {

/// Refuses what is not the name of a host: ssh could take it for an option, or hand it to the shell
/// of a ProxyCommand. Throws `Error`.
void checkHost(std::string_view host);

/// Runs `script` by `sh` on the far side, with the user's own ssh configuration. ssh gives it to a
/// login shell of any kind, so it must be one line, with no single quote, backslash or '!', and
/// must hold nothing that came from a user. Throws `Error`.
std::unique_ptr<ChildProcess> startSsh(const Remote& remote, std::string_view script,
                                       std::vector<std::string> options = {});

/// Ends it in a way that lets it restore a terminal on which it was asking for a password.
void hangUp(ChildProcess& ssh);

/// With which ssh says that the failure is its own, and not the script's.
inline constexpr int kSshFailed = 255;

/// Says why ssh could not connect, from its last words, and what to do about it.
Error cannotConnect(const Remote& remote, std::string_view lastWords);

}  // namespace streamscope
