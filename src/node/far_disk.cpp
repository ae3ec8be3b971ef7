#include "node/far_disk.h"

namespace tuppence {
namespace {

/// The keys of all requests together.
struct DiskRequest {
  std::string op;
  std::string path;
  std::string to;
  std::vector<std::string> names;
  std::vector<FilePiece> pieces;
  std::vector<DiskEntry> entries;
};

TUPPENCE_JSON_FIELDS(DiskRequest, op, path, to, names, pieces, entries);

Result<> done(const Result<Telegram>& reply) {
  return reply.map([](const Telegram&) {});
}

}  // namespace

Result<std::vector<DiskEntry>> FarDisk::describe(const std::string& folder) {
  return json_as<std::vector<DiskEntry>>(TRY(ask_(DiskRequest{"describe", folder}, {})).head);
}

Result<std::vector<std::string>> FarDisk::missing(const std::vector<std::string>& paths) {
  const Telegram reply = TRY(ask_(DiskRequest{.op = "missing", .names = paths}, {}));
  return json_as<std::vector<std::string>>(reply.head);
}

Result<std::string> FarDisk::read(const std::vector<FilePiece>& pieces) {
  return TRY(ask_(DiskRequest{.op = "read", .pieces = pieces}, {})).body;
}

Result<> FarDisk::write(const std::vector<FilePiece>& pieces, std::string_view bytes) {
  return done(ask_(DiskRequest{.op = "write", .pieces = pieces}, bytes));
}

Result<> FarDisk::finish(const std::string& folder, const std::vector<DiskEntry>& entries) {
  return done(ask_(DiskRequest{.op = "finish", .path = folder, .entries = entries}, {}));
}

Result<> FarDisk::move(const std::string& from, const std::string& to,
                       const std::vector<std::string>& names) {
  return done(ask_(DiskRequest{"move", from, to, names}, {}));
}

Result<> FarDisk::remove(const std::string& path) {
  return done(ask_(DiskRequest{"remove", path}, {}));
}

Result<Telegram> answer_for_disk(Disk& disk, const Telegram& request) {
  const auto [op, path, to, names, pieces, entries] = TRY(json_as<DiskRequest>(request.head));
  const auto nothing = [] { return Telegram{}; };
  if (op == "describe") return Telegram{TRY(disk.describe(path))};
  if (op == "missing") return Telegram{TRY(disk.missing(names))};
  if (op == "read") return Telegram{.body = TRY(disk.read(pieces))};
  if (op == "write") return disk.write(pieces, request.body).map(nothing);
  if (op == "finish") return disk.finish(path, entries).map(nothing);
  if (op == "move") return disk.move(path, to, names).map(nothing);
  if (op == "remove") return disk.remove(path).map(nothing);
  return bad_input("there is no request '{}'", op);
}

}  // namespace tuppence
