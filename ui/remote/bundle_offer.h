#pragma once

#include <QWidget>

#include "ui/workspace/workspace.h"

namespace streamscope {

/// This Streamscope's own bundle, or else one that the user points out. Empty if they give up.
std::filesystem::path chooseBundle(QWidget& parent);

/// Adds a button to the workspace's last message, which copies the bundle to `remote`, and then
/// calls `afterwards`.
void offerBundle(Workspace& workspace, QWidget& parent, const Remote& remote,
                 const std::function<void()>& afterwards);

}  // namespace streamscope
