#pragma once

// Copies `size` bytes, row after row, between regions whose rows may differ in width.
inline void copyRows(char* to, size_t toWidth, size_t toPitch, const char* from, size_t fromWidth,
                     size_t fromPitch, size_t size) {
  for (size_t done = 0; done < size;) {
    const size_t length = std::min(fromWidth - done % fromWidth, toWidth - done % toWidth);
    std::memmove(to + done / toWidth * toPitch + done % toWidth,
                 from + done / fromWidth * fromPitch + done % fromWidth, length);
    done += length;
  }
}
