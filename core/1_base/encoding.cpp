#include "core/1_base/encoding.h"

#include <algorithm>
#include <memory>

#include <iconv.h>
#include <utf8cpp/utf8.h>

#include "core/1_base/error.h"

namespace streamscope {
namespace {

std::string withUnixLineEnds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      result += text[i];
    } else if (!text.substr(i + 1).starts_with('\n')) {
      result += '\n';
    }
  }
  return result;
}

/// It ends in a zero byte if not all of `input` is UTF-16.
std::string fromUtf16(std::string input) {
  const std::unique_ptr<void, decltype(&iconv_close)> converter(iconv_open("UTF-8", "UTF-16"),
                                                                iconv_close);
  std::string text(input.size() * 2, '\0');
  char* from = input.data();
  char* to = text.data();
  std::size_t unread = input.size();
  std::size_t room = text.size();
  iconv(converter.get(), &from, &unread, &to, &room);
  text.resize(text.size() - room);
  return unread > 0 ? text + '\0' : text;
}

}  // namespace

std::string decodeText(std::string_view bytes, std::string_view fileName) {
  std::string text = isUtf16(bytes)
                         ? fromUtf16(std::string(bytes))
                         : std::string(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  const std::size_t good = std::min<std::size_t>(
      text.find('\0'), utf8::find_invalid(text.begin(), text.end()) - text.begin());
  if (good < text.size()) {
    text.resize(good);
    throw Error(Fault::BadInput, "{}:{}: this is not UTF-8 text; save the file as UTF-8", fileName,
                std::ranges::count(text, '\n') + 1);
  }
  return withUnixLineEnds(text);
}

}  // namespace streamscope
