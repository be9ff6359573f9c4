#pragma once

namespace streamscope {

/// Call before making the `QApplication`: points a bundle at the fonts that it carries, as a server
/// may have none.
void useBundledFonts();

/// Call after making it: sets its name and its font.
void applyAppearance();

}  // namespace streamscope
