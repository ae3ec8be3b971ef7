#include "provider/slurm/partition.h"

#include <algorithm>
#include <array>

#include "base/process.h"
#include "base/text.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

/// With no width, nothing is cut off. The order is that of NodeLine.
constexpr const char* kNodeFormat =
    "--Format=Partition:|,Available:|,Time:|,NodeList:|,NodeHost:|,CPUsState:|,Memory:|,"
    "AllocMem:|,Gres:|,GresUsed:|,StateLong:|,Reason:";

struct NodeLine {
  std::string_view partition;  ///< The default one ends in a star.
  std::string_view availability, longest_job, name, computer;
  std::string_view cpus;  ///< "ALLOCATED/IDLE/OTHER/TOTAL".
  std::string_view memory, memory_taken, gres, gres_taken, state, reason;
};

/// A login script may print lines of its own.
std::vector<NodeLine> node_lines(std::string_view answer) {
  std::vector<NodeLine> lines;
  for (const std::string_view line : split(answer, '\n')) {
    const auto cells = split(line, '|');
    if (cells.size() < 12 || split(cells[5], '/').size() != 4) continue;
    lines.push_back({cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], cells[6], cells[7],
                     cells[8], cells[9], cells[10], trim(cells[11])});
  }
  return lines;
}

/// "[DAYS-][HOURS:]MINUTES:SECONDS", or nothing for "infinite".
std::optional<Duration> parse_limit(std::string_view text) {
  const auto halves = split(text, '-');
  std::chrono::seconds limit{};
  for (const std::string_view part : split(halves.back(), ':')) {
    const auto number = parse_number<int>(part);
    if (!number) return std::nullopt;
    limit = limit * 60 + std::chrono::seconds(*number);
  }
  return limit + 24h * (halves.size() > 1 ? parse_number<int>(halves.front()).value_or(0) : 0);
}

Bytes parse_mebibytes(std::string_view text) {
  return {parse_number<std::uint64_t>(text).value_or(0) << 20};
}

/// A node that is powered down to save energy has none: Slurm wakes it for a job.
std::string trouble_of(const NodeLine& node) {
  constexpr std::array kUnusable{"down", "drain", "fail", "future", "inval", "maint", "unknown"};
  const auto is_state = [&](const char* state) { return node.state.starts_with(state); };
  const bool is_silent = node.state.ends_with('*');
  if (!is_silent && std::ranges::none_of(kUnusable, is_state)) return "";
  const std::string_view state = node.state.substr(0, node.state.find_first_of("*~#!%$@^-+"));
  if (node.reason != "none") return fmt::format("Slurm: {} ({})", state, node.reason);
  return fmt::format("Slurm: {}", is_silent ? "not responding" : state);
}

int count_of_type(const GresList& gres, const std::string& type) {
  int count = 0;
  for (const GpuGres& gpus : gres.gpus) count += gpus.type == type ? gpus.count.value_or(1) : 0;
  return count;
}

Host host_of(const NodeLine& node, const SlurmOptions& options) {
  const auto cpus = split(node.cpus, '/');
  Host host{
      .name = std::string(node.name),
      .machine = {parse_number<double>(cpus.back()).value_or(0), parse_mebibytes(node.memory)},
      .taken = {parse_number<double>(cpus.front()).value_or(0), parse_mebibytes(node.memory_taken)},
      .trouble = trouble_of(node)};
  const GresList taken = parse_gres(node.gres_taken);
  for (const GpuGres& gpus : parse_gres(node.gres).gpus) {
    if (!options.gpus.type.empty() && gpus.type != options.gpus.type) continue;
    Gpu gpu = gpu_of_type(gpus.type);
    for (int place = 0; place < gpus.count.value_or(1); ++place) {
      gpu.device = std::to_string(host.machine.gpus.size());
      host.machine.gpus.push_back(gpu);
      if (place < count_of_type(taken, gpus.type)) host.taken.gpus.push_back(gpu);
    }
  }
  return host;
}

}  // namespace

std::string partition_query(const SlurmOptions& options) {
  const std::string query = shell_command({"sinfo", "--noheader", "--Node", kNodeFormat}) + " ";
  if (options.partition.empty()) {
    return query + R"(${SBATCH_PARTITION:+--partition="$SBATCH_PARTITION"})";
  }
  return query + shell_command({"--partition=" + options.partition});
}

Result<Partition> parse_partition(std::string_view answer, const SlurmOptions& options) {
  std::vector<NodeLine> nodes = node_lines(answer);
  const auto is_default = [](const NodeLine& node) { return node.partition.ends_with('*'); };
  if (options.partition.empty() && std::ranges::any_of(nodes, is_default)) {
    std::erase_if(nodes, [&](const NodeLine& node) { return !is_default(node); });
  }
  if (nodes.empty()) {
    const std::string where = options.partition.empty() ? "" : " in partition " + options.partition;
    return not_found("Slurm shows no nodes{}", where)
        .with_remedy("Choose a partition that `sinfo` lists, with --partition.");
  }

  Partition partition;
  std::set<std::string_view> seen;
  for (const NodeLine& node : nodes) {
    partition.names.emplace(node.partition.substr(0, node.partition.find('*')));
    partition.computers.emplace(node.computer.substr(0, node.computer.find('.')));
    if (node.availability == "up") partition.is_up = true;
    if (const auto limit = parse_limit(node.longest_job)) {
      partition.longest_job = std::min(*limit, partition.longest_job.value_or(*limit));
    }
    if (seen.insert(node.name).second) partition.hosts.push_back(host_of(node, options));
  }
  return partition;
}

Capacity capacity_of(const Partition& partition) {
  Capacity capacity{.hosts = partition.hosts, .has_scheduler = true};
  if (!partition.is_up) {
    capacity.trouble = fmt::format("Slurm's partition {} is not up", join(partition.names, ","));
  }
  return capacity;
}

}  // namespace tuppence
