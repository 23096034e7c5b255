#include "table/csv/decode.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <memory>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/wording.hpp"

namespace driftline::table {

#ifdef __EMSCRIPTEN__
// The package calls TextDecoder, which spares every visitor the download of iconv's tables.
std::string decoded(std::string_view, const std::string&) {
  base::refuse_option("In WebAssembly, decode the text with TextDecoder and leave out `encoding`.");
}
#else
std::string decoded(std::string_view bytes, const std::string& encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<std::intptr_t>(opened) == -1) {
    base::refuse_option("`encoding` is " + base::in_quotes(encoding) +
                        ", which is not known here.");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  char* in = const_cast<char*>(bytes.data());  // iconv does not write to it.
  std::string text;
  std::array<char, 1 << 16> piece{};
  for (std::size_t left = bytes.size(); left > 0;) {
    char* out = piece.data();
    std::size_t room = piece.size();
    if (iconv(opened, &in, &left, &out, &room) == static_cast<std::size_t>(-1) && errno != E2BIG) {
      base::refuse_table("The table is not in " + base::in_quotes(encoding) +
                         ", which `encoding` names: see byte " +
                         std::to_string(bytes.size() - left + 1) + ".");
    }
    text.append(piece.data(), out);
  }
  return text;
}
#endif

void require_text(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    base::refuse_table(std::string("The table is UTF-16. Give `encoding=utf-16") +
                       (text[0] == '\xff' ? "le`." : "be`."));
  }
  // A binary file shows control characters at once. Exports do hold NUL as padding, and Ctrl-Z.
  const auto is_control = [](char c) {
    return c > 0 && c < ' ' && !base::has(std::string_view("\t\n\f\r\x1a"), c);
  };
  const auto start = text.substr(0, 256);
  if (text.starts_with("%PDF-") || text.starts_with("\x89PNG") ||
      std::ranges::any_of(start.substr(0, 8), is_control) ||
      std::ranges::count_if(start, is_control) > 3) {
    base::refuse_table(
        "This is not a text table. If it is a workbook or a compressed file, save or unpack it as "
        "CSV.");
  }
}

}  // namespace driftline::table
