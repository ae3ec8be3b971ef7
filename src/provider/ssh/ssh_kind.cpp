#include "provider/ssh/ssh_kind.h"

#include "base/parallel.h"
#include "provider/ssh/ssh_login.h"
#include "provider/ssh/ssh_provider.h"

namespace tuppence {
namespace {

constexpr int kHostsAtOnce = 16;
constexpr Bytes kLeastFreeSpace = gigabytes(2);

void judge(const std::string& name, const NodeFacts& facts, Checkup& checkup) {
  using enum Finding::Level;
  std::string summary = to_string(facts.machine);
  if (!facts.container_program.empty()) summary += "; runs images with " + facts.container_program;
  checkup.findings.push_back({kGood, name, summary});
  if (!facts.has_bash) {
    checkup.findings.push_back({kWarning, name, "it has no bash, so scripts run under sh",
                                "Install bash there, or write them for sh."});
  }
  if (facts.free_space < kLeastFreeSpace) {
    checkup.findings.push_back(
        {kWarning, name, fmt::format("only {} of its disk is free", to_string(facts.free_space)),
         "Make room, or add the fleet again with --folder on a larger disk."});
  }
}

Checkup examine(const Fleet& fleet, const Patron& /*patron*/) {
  const std::vector<std::string> names = fleet.all("--ssh");
  std::vector<Result<NodeFacts>> surveys(names.size());
  parallel_for(names.size(), kHostsAtOnce,
               [&](std::size_t i) { surveys[i] = ssh_site(fleet, names[i], {})->survey(); });

  Checkup checkup;
  for (std::size_t i = 0; i < names.size(); ++i) {
    checkup.capacity.hosts.push_back(host_with(names[i], surveys[i].value_or(NodeFacts{})));
    if (surveys[i]) {
      judge(names[i], *surveys[i], checkup);
    } else {
      checkup.add(names[i], surveys[i].error());
    }
  }
  return checkup;
}

}  // namespace

FleetKind ssh_kind() {
  return {.name = "ssh",
          .options = {kSshOption, kSshConfigOption},
          .settle = [](Fleet& fleet) { return check_ssh_options(fleet); },
          .examine = examine,
          .open = [](const Fleet& fleet, const Patron& patron,
                     Capacity last_seen) -> std::unique_ptr<Provider> {
            return std::make_unique<SshProvider>(fleet, patron, std::move(last_seen));
          }};
}

}  // namespace tuppence
