#include "node/disk.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(DiskEntry, path, kind, size, executable, modified, target);
TUPPENCE_JSON_FIELDS(FilePiece, path, offset, size);

}  // namespace tuppence
