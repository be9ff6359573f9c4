#pragma once

namespace streamscope {

/// Gives the application Fusion, which heeds a palette, mended where it fails on a dark one.
void useOwnStyle();

}  // namespace streamscope
