// All that differs between clusters that have a scheduler. A Cluster only gets machines and opens a
// shell on them. Code, data, journals and checkpoints then travel as on every other fleet.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "provider/fleet_kind.h"
#include "provider/remote/attempt_names.h"
#include "provider/remote/site.h"

namespace tuppence {

/// What to ask the scheduler for. It holds no secret.
struct Demand {
  AttemptId attempt;
  std::string title;  ///< The job's name, which may be any text.
  std::string image;
  Resources needs;  ///< As the user wrote them.
  int nodes = 1;
  Machine share;  ///< For each node. A GPU's model is that of a host that suits, or as in `needs`.
  std::optional<Duration> time_left;

  /// Of ClusterTraits::shared_site, which by now has each node's assignment.
  SitePaths shared;
};

struct GrantedNode {
  std::string site;                    ///< For Cluster::open_shell. Unused with a shared site.
  std::string host;                    ///< For people.
  std::vector<std::string> addresses;  ///< By which the other nodes reach it.
};

/// What has become of a demand.
struct Grant {
  enum class State : std::uint8_t { kPending, kRunning, kOver };

  State state = State::kPending;
  std::string remark;              ///< What a pending one waits for: "Slurm: Resources".
  std::vector<GrantedNode> nodes;  ///< All of them by rank, once it runs.
  bool has_notice = false;         ///< The cluster is about to take it away.

  /// Why it is over or about to be, if the cluster knows more than the agent can: an eviction, a
  /// time limit, a lack of memory, an image that cannot be pulled.
  std::optional<Ended> ending;
};

struct ClusterTraits {
  Ground ground = Ground::kAllotted;
  std::string folder;  ///< The sites' root, unless the fleet names one.

  /// If set, every node sees this site's files, and the cluster starts the agents. `request` has to
  /// run "EXECUTABLE agent FOLDER" on each node, with TUPPENCE_LEADER set to node 0's addresses,
  /// between commas. If not set, each node is a site, and its porter starts the agent.
  std::optional<std::string> shared_site;

  /// The nodes see the submitter's files, and a job gets the submitter's PATH as a local one does.
  bool is_like_home = false;

  Duration poll_while_changing = std::chrono::milliseconds(250);  ///< Just after a request.
  Duration poll_interval = std::chrono::seconds(2);
  Duration survey_interval = std::chrono::seconds(2);       ///< The least between two surveys.
  Duration look_interval = std::chrono::milliseconds(100);  ///< At a running attempt's journal.

  /// Where looks are dear, the interval grows to this, as a hundredth of the attempt's age.
  Duration longest_look_interval{};
};

/// Calls block, within their patience. `open_shell` is called from any thread, and the others from
/// one at a time. An error of the kind kFailed may pass, so the call is repeated; any other that
/// `request` gives fails the attempt.
class Cluster {
 public:
  virtual ~Cluster() = default;

  [[nodiscard]] virtual ClusterTraits traits() const = 0;

  virtual Result<Capacity> survey(const Patience& patience) = 0;

  /// Asks for all the nodes or none. It is only called if the last `poll` did not list the attempt.
  virtual Result<> request(const Demand& demand, const Patience& patience) = 0;

  /// All of this owner's that have been requested, by an earlier server too, in one go. One that is
  /// over may be left out, and one that has been released must be once it has ended.
  virtual Result<std::map<AttemptId, Grant>> poll(const Patience& patience) = 0;

  /// Ends it, and removes it from the cluster. One that is not there is no error.
  virtual Result<> release(AttemptId attempt, const Patience& patience) = 0;

  /// See OpenShell. The stream does not outlive the cluster.
  virtual Result<std::unique_ptr<Stream>> open_shell(const std::string& site,
                                                     const std::string& script,
                                                     const Patience& patience) = 0;
};

/// For FleetKind::open.
std::unique_ptr<Provider> provider_for(std::unique_ptr<Cluster> cluster, const Fleet& fleet,
                                       const Patron& patron, Capacity last_seen);

}  // namespace tuppence
