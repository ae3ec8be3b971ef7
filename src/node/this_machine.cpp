#include "node/this_machine.h"

#include "base/host.h"
#include "base/process.h"
#include "base/text.h"

namespace tuppence {

Machine this_machine() {
  // A static executable cannot load NVML, and the driver always comes with this program.
  const auto listed = capture_output(
      {"nvidia-smi", "--query-gpu=index,uuid,name,memory.total", "--format=csv,noheader,nounits"});
  return {static_cast<double>(usable_cpus()), usable_memory(),
          parse_gpu_list(listed.value_or(""), environment_variable("CUDA_VISIBLE_DEVICES"))};
}

std::vector<Gpu> parse_gpu_list(std::string_view text, const std::optional<std::string>& visible) {
  std::vector<Gpu> gpus;
  for (const std::string_view line : split(text, '\n')) {
    std::vector<std::string_view> cells = split(line, ',');
    if (cells.size() != 4) continue;
    std::ranges::transform(cells, cells.begin(), trim);
    const auto names_it = [&](std::string_view entry) {
      return trim(entry) == cells[0] || (entry.starts_with("GPU-") && cells[1].starts_with(entry));
    };
    if (visible && std::ranges::none_of(split(*visible, ','), names_it)) continue;
    const Bytes memory{parse_number<std::uint64_t>(cells[3]).value_or(0) << 20};
    gpus.push_back({std::string(cells[0]), std::string(cells[2]), memory});
  }
  return gpus;
}

}  // namespace tuppence
