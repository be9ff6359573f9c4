#pragma once

#include <QSettings>
#include <QStringList>

namespace streamscope {

/// One thing that the window remembers from one start to the next.
template <class T>
struct Preference {
  const char* key;

  [[nodiscard]] T get(const T& fallback = {}) const {
    return QSettings().value(key, QVariant::fromValue(fallback)).template value<T>();
  }
  void set(const T& value) const { QSettings().setValue(key, QVariant::fromValue(value)); }
};

namespace preferences {

inline constexpr Preference<QByteArray> kGeometry{"window/geometry"};
inline constexpr Preference<QVariantMap> kLayout{"window/layout"};
inline constexpr Preference<int> kLook{"window/look"};
inline constexpr Preference<bool> kLive{"run/simulate-edits"};
inline constexpr Preference<QStringList> kHosts{"run/hosts"};
inline constexpr Preference<QStringList> kRecentFiles{"files/recent"};
inline constexpr Preference<QString> kRecordFolder{"record/folder"};
inline constexpr Preference<QStringList> kLessonsDone{"lessons/done"};

}  // namespace preferences
}  // namespace streamscope
