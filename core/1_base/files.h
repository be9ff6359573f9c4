#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/1_base/byte_sink.h"
#include "core/1_base/units.h"

namespace streamscope {

/// False, rather than an exception, for a path that cannot be examined.
bool isPresent(const std::filesystem::path& path);

/// The name by which the functions here read standard input.
inline constexpr std::string_view kStandardInput = "-";

/// Reads until `take` returns false or the file ends.
void readWhile(const std::filesystem::path& path,
               const std::function<bool(std::string_view)>& take);

/// Hands a file to `sink` piece by piece, so that it need not fit in memory.
void readInPieces(const std::filesystem::path& path, const ByteSink& sink);

/// A whole file, which is refused if larger than `limit`.
std::string readFile(const std::filesystem::path& path, Bytes limit);

/// The first `count` bytes of a file, or all of a shorter one.
std::string readFileStart(const std::filesystem::path& path, std::size_t count);

/// Replaces `path` with what `produce` writes, all or nothing: after an error, a full disk or a
/// crash, the old file is as it was. Follows a symbolic link and keeps the file's permissions.
void writeAtomically(const std::filesystem::path& path,
                     const std::function<void(const ByteSink&)>& produce);
void writeAtomically(const std::filesystem::path& path, std::string_view contents);

/// Makes a private file, with no care for what a failure leaves: for scratch.
void writeDirectly(const std::filesystem::path& path,
                   const std::function<void(const ByteSink&)>& produce);

/// Throws now what `writeAtomically` would throw for a missing or read-only folder, so that a
/// mistyped path does not cost a long run.
void checkWritable(const std::filesystem::path& path);

/// Makes a private folder whose name is `stem` and six random characters.
std::filesystem::path makeUniqueFolder(const std::filesystem::path& stem);

/// Writes all of `bytes` to a descriptor. Errors name it as `name`.
void writeAll(int descriptor, std::string_view bytes, std::string_view name);

}  // namespace streamscope
