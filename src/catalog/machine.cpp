#include "catalog/machine.h"

#include <map>

#include "base/json.h"
#include "base/text.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Gpu, device, model, memory);
TUPPENCE_JSON_FIELDS(Machine, cpus, memory, gpus);
TUPPENCE_JSON_NAMED(Market, kMarketNames);

std::string to_string(const Machine& machine) {
  std::vector<std::string> parts{
      fmt::format("{:g} CPU{}", machine.cpus, machine.cpus == 1 ? "" : "s")};
  if (machine.memory.count > 0) parts.push_back(to_string(machine.memory));
  std::map<std::string, int> counts;
  for (const Gpu& gpu : machine.gpus) ++counts[gpu.model];
  for (const auto& [model, count] : counts) parts.push_back(fmt::format("{} x {}", count, model));
  return join(parts, ", ");
}

}  // namespace tuppence
