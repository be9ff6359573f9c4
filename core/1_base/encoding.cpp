#include "core/1_base/encoding.h"

#include <algorithm>
#include <memory>

#include <fmt/core.h>
#include <iconv.h>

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

}  // namespace

std::string decodeText(std::string_view bytes, std::string_view fileName) {
  const bool utf16 = isUtf16(bytes);
  if (bytes.starts_with("\xEF\xBB\xBF")) {
    bytes.remove_prefix(3);
  }
  // Converting UTF-8 to itself checks it.
  const std::unique_ptr<void, decltype(&iconv_close)> converter(
      iconv_open("UTF-8", utf16 ? "UTF-16" : "UTF-8"), iconv_close);
  std::string input(bytes);
  std::string text(input.size() * 2, '\0');
  char* from = input.data();
  char* to = text.data();
  std::size_t unread = input.size();
  std::size_t room = text.size();
  iconv(converter.get(), &from, &unread, &to, &room);
  text.resize(text.size() - room);

  const std::size_t good = std::min(text.find('\0'), text.size());
  if (unread > 0 || good < text.size()) {
    text.resize(good);
    throw Error(Fault::BadInput,
                fmt::format("{}:{}: this is not UTF-8 text; save the file as UTF-8", fileName,
                            std::ranges::count(text, '\n') + 1));
  }
  return withUnixLineEnds(text);
}

}  // namespace streamscope
