#pragma once

namespace streamscope {

/// The far side of a `RemoteProgram`: reads what to start from the standard input, starts it, and
/// relays its streams and its trace. If the near side goes away or falls silent, it ends the
/// program and all that the program has started. Returns an exit code.
int serve();

}  // namespace streamscope
