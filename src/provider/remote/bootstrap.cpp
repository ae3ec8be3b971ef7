#include "provider/remote/bootstrap.h"

#include <array>

#include <fcntl.h>
#include <sys/utsname.h>

#include "base/process.h"
#include "base/random.h"
#include "base/text.h"

namespace tuppence {
namespace {

constexpr std::string_view kMarker = "tuppence-shell: ";
constexpr std::uint64_t kPieceBytes = 1 << 20;

template <class Take>
Result<> for_each_piece(const File& file, const Take& take) {
  const std::uint64_t size = TRY(file.size());
  std::string piece;
  for (std::uint64_t offset = 0; offset < size; offset += piece.size()) {
    piece.resize(std::min(kPieceBytes, size - offset));
    TRY(file.read_at(offset, piece));
    TRY(take(piece));
  }
  return {};
}

Result<Digest> digest_of(const File& file) {
  std::string checksums;
  TRY(for_each_piece(file, [&](std::string_view piece) {
    checksums += fmt::format("{:016x}", checksum(piece));
    return Result<>{};
  }));
  return Digest::of(checksums);
}

/// One line with no "!" or backslash, so that it gets through a login shell of any family.
std::string script_for(const std::string& folder, const Digest& release, std::uint64_t size) {
  return fmt::format(
      "cd 2>/dev/null; mkdir -p {root}/{release} && cd {root} || exit 1; "
      "e={release}/tuppence; d=$e.{draft}; "
      "if [ -x $e ]; then :; else echo; echo {marker}send $(uname -sm); "
      "head -c {size} >$d && [ $(wc -c <$d) -eq {size} ] && chmod +x $d && mv -f $d $e "
      "|| {{ rm -f $d; exit 1; }}; fi; "
      "echo; echo {marker}ready; exec $e porter",
      fmt::arg("root", shell_command({folder})),
      fmt::arg("release", "releases/" + release.short_hex()), fmt::arg("draft", random_hex(8)),
      fmt::arg("marker", kMarker), fmt::arg("size", size));
}

/// Passes over whatever the user's start-up files print.
Result<std::string> next_word(Stream& shell, const Patience& patience) {
  std::array<char, 4096> buffer;
  for (std::string text;;) {
    const std::size_t count = TRY(shell.read_some(buffer, patience));
    if (count == 0) return failure("the shell ended before the agent could start");
    text.append(buffer.data(), count);
    const std::size_t marker = text.find(kMarker);
    const std::size_t end = text.find('\n', marker);
    if (end == std::string::npos) continue;
    return text.substr(0, end).substr(marker + kMarker.size());
  }
}

Result<> check_platform(std::string_view theirs) {
  utsname own{};
  ::uname(&own);
  const std::string ours = fmt::format("{} {}", std::data(own.sysname), std::data(own.machine));
  if (theirs == ours) return {};
  return bad_input("it is {}, and this executable is for {}", theirs, ours)
      .with_remedy("Run Tuppence on a machine of the same kind as the fleet's.");
}

}  // namespace

Result<std::unique_ptr<Stream>> start_porter(const OpenShell& open_shell, const std::string& folder,
                                             const Patience& patience) {
  const File executable = TRY(File::open(kThisExecutable, O_RDONLY));
  static const Result<Digest> release = digest_of(executable);
  auto shell = TRY(open_shell(script_for(folder, TRY(release), TRY(executable.size())), patience));

  constexpr std::string_view kSend = "send ";
  if (const std::string word = TRY(next_word(*shell, patience)); word.starts_with(kSend)) {
    TRY(check_platform(std::string_view(word).substr(kSend.size())));
    TRY(for_each_piece(executable,
                       [&](std::string_view piece) { return shell->write(piece, patience); }));
    TRY(next_word(*shell, patience));
  }
  return shell;
}

}  // namespace tuppence
