#pragma once

namespace streamscope {

/// Gives the application Fusion, which heeds a palette, corrected where it fails on a dark one.
void useOwnStyle();

}  // namespace streamscope
