#include "agent/ground/container_runtime.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/ground/shell.h"
#include "agent/ground/variables.h"
#include "base/text.h"

namespace tuppence {
namespace {

/// The value of --mount is a line of CSV.
std::string quoted_field(std::string_view key, const fs::path& path) {
  return fmt::format(R"("{}={}")", key, join(split(path.native(), '"'), R"("")"));
}

Result<std::string> text_in(const File& file) {
  ::lseek(file.descriptor(), 0, SEEK_SET);
  return file.read_to_end();
}

Result<ContainerRuntime> examine(const fs::path& program, const Environment& environment) {
  ContainerRuntime runtime{.program = program, .environment = environment};
  // Podman also goes by Docker's name. It has no daemon, so its root is whoever runs it.
  if (program.filename() == "podman" || TRY(runtime.ask({"--version"})).starts_with("podman")) {
    return runtime;
  }
  runtime.kind = ContainerRuntime::Kind::kDocker;
  const std::string security = TRY(runtime.ask({"info", "--format", "{{.SecurityOptions}}"}));
  if (security.find("rootless") == std::string::npos) {
    runtime.user = fmt::format("{}:{}", ::getuid(), ::getgid());
  }
  return runtime;
}

}  // namespace

Result<std::vector<ContainerRuntime>> ContainerRuntime::find_all(const Environment& environment,
                                                                 const std::string& choice) {
  const auto names =
      choice.empty() ? std::vector<std::string>{"podman", "docker"} : std::vector{choice};
  Error error =
      failure("the job has an image, and {} is not installed on this machine", join(names, " or "));
  std::vector<ContainerRuntime> runtimes;
  for (const std::string& name : names) {
    const auto program = find_program(name, value_of(environment, "PATH", kSystemPath));
    if (!program) continue;
    const auto runtime = examine(*program, environment);
    if (runtime) runtimes.push_back(*runtime);
    if (!runtime) error = runtime.error().at(fmt::format("cannot use {}", name));
  }
  if (runtimes.empty()) return error;
  return runtimes;
}

Launch ContainerRuntime::launch(std::vector<std::string> arguments) const {
  arguments.insert(arguments.begin(), program);
  return {.program = program,
          .arguments = std::move(arguments),
          .environment = environment,
          .folder = "/"};
}

Result<std::string> ContainerRuntime::ask(std::vector<std::string> arguments) const {
  // Not pipes, which a process that Podman leaves behind would hold open.
  const File output(::memfd_create("output", MFD_CLOEXEC), "the runtime's output");
  const File errors(::memfd_create("errors", MFD_CLOEXEC), "the runtime's errors");
  Launch asking = launch(std::move(arguments));
  asking.output = &output;
  asking.errors = &errors;
  int status = 0;
  ::waitpid(TRY(spawn(asking)), &status, 0);
  if (status != 0) return failure("{}", last_line_of(TRY(text_in(errors))));
  return text_in(output);
}

Result<std::string> ContainerRuntime::image_id(const std::string& image) const {
  return last_line_of(TRY(ask({"image", "inspect", "--format", "{{.Id}}", "--", image})));
}

std::vector<std::string> ContainerRuntime::run_arguments(const Container& container) const {
  std::vector<std::string> words{"run",
                                 "--rm",
                                 "--name=" + container.name,
                                 "--network=host",
                                 "--ipc=host",
                                 "--user=" + user,
                                 "--security-opt=label=disable",
                                 "--stop-timeout=0",
                                 "--no-healthcheck",
                                 "--workdir=/",
                                 "--entrypoint=" + container.command.front()};
  if (kind == Kind::kPodman) {
    // It would copy the proxies' addresses, passwords and all, into the container's variables. And
    // it would mount folders that the setup cache then does not see.
    words.insert(words.end(), {"--http-proxy=false", "--image-volume=ignore", "--pids-limit=-1"});
    for (const std::string& gpu : container.gpus) words.push_back("--device=nvidia.com/gpu=" + gpu);
  } else if (!container.gpus.empty()) {
    words.push_back(fmt::format(R"(--gpus="device={}")", join(container.gpus, ",")));
  }
  for (const auto& [source, target, is_writable] : container.mounts) {
    words.push_back(fmt::format("--mount=type=bind,{},{}{}", quoted_field("source", source),
                                quoted_field("target", target), is_writable ? "" : ",readonly"));
  }
  words.insert(words.end(), container.options.begin(), container.options.end());
  words.push_back(container.image);
  words.insert(words.end(), container.command.begin() + 1, container.command.end());
  return words;
}

std::string last_line_of(std::string_view output) {
  std::string_view last;
  for (const std::string_view line : split(output, '\n')) {
    if (!trim(line).empty() && line.find("--help'") == std::string_view::npos) last = trim(line);
  }
  return std::string(last);
}

}  // namespace tuppence
