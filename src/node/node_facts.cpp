#include "node/node_facts.h"

#include "base/json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(NodeFacts, machine, taken, addresses, container_program, has_bash, free_space,
                     attempts);

}  // namespace tuppence
