#include "agent/ground/setup.h"

#include <thread>

#include <sys/wait.h>
#include <unistd.h>

#include "agent/ground/secrets.h"
#include "agent/ground/setup_cache.h"
#include "agent/ground/setup_inputs.h"
#include "agent/ground/setup_result.h"
#include "agent/ground/shared_state.h"
#include "agent/ground/shell.h"
#include "agent/ground/variables.h"
#include "base/folder.h"
#include "base/process_tree.h"
#include "job/notes.h"

namespace tuppence {
namespace {

using namespace std::chrono_literals;

struct Settings {
  enum class Mode : std::uint8_t { kOn, kRefresh, kOff };

  Mode mode = Mode::kOn;
  fs::path folder;
  Bytes limit = gigabytes(20);
};

Result<Settings> settings_for(const Assignment& assignment, const Environment& environment) {
  constexpr auto kModes = names_of<Settings::Mode>("on", "refresh", "off");
  const std::string mode = value_of(environment, "TUPPENCE_SETUP_CACHE", "on");
  if (!kModes.find(mode)) {
    return bad_input("TUPPENCE_SETUP_CACHE is '{}', and must be on, refresh or off", mode);
  }
  Settings settings{*kModes.find(mode), value_of(environment, kSetupCacheVariable)};
  if (settings.folder.empty()) {
    settings.folder = fs::path(assignment.node_folder) / kSetupCacheFolder;
    if (assignment.ground == Ground::kContainer) settings.mode = Settings::Mode::kOff;
  }
  settings.folder = resolve_path(settings.folder);
  constexpr const char* kLimit = "TUPPENCE_SETUP_CACHE_SIZE";
  if (environment.contains(kLimit))
    settings.limit = TRY(at(kLimit, parse_bytes(environment.at(kLimit))));
  return settings;
}

/// Closes none of our descriptors.
File duplicate(int descriptor) { return {::dup(descriptor), "the log"}; }

void note(std::string_view text) { ignore(duplicate(STDOUT_FILENO).write(note_line(text, false))); }

/// Returns once no process of it is left to change a file.
Result<int> run_script(const std::string& script, const fs::path& work) {
  const File log = duplicate(STDOUT_FILENO);
  Launch launch = shell_launch("-ec", script, current_environment(), work);
  launch.output = launch.errors = &log;
  TRY(adopt_orphans());
  int status = 0;
  const pid_t shell = TRY(spawn(launch));
  while (::waitpid(-1, &status, 0) != shell && errno != ECHILD) continue;
  // A helper such as `tee` may still have something to write.
  for (const Instant limit = steady_time() + 200ms;
       !descendants().empty() && steady_time() < limit;) {
    std::this_thread::sleep_for(5ms);
  }
  kill_descendants();
  return exit_code_of(status);
}

/// The state of all that a setup may change.
struct Scene {
  FileTree work;
  FileTree image;
  Digest installed;
  std::vector<std::string> marks;
};

class CachedSetup {
 public:
  CachedSetup(const Assignment& assignment, const AttemptFolder& folder, Settings settings,
              SetupInputs inputs, SetupCache cache)
      : assignment_(assignment),
        folder_(folder),
        settings_(std::move(settings)),
        inputs_(std::move(inputs)),
        cache_(std::move(cache)),
        last_(settings_.folder / (in_container() ? "last-in-container" : "last"), inputs_.key) {}

  Result<int> carry_out() {
    while (settings_.mode != Settings::Mode::kOff) {
      cache_.lock_to_read([] { note("waiting for another job that runs the same setup"); });
      if (settings_.mode == Settings::Mode::kOn && TRY(restore())) return 0;
      if (cache_.try_lock_to_write()) return run_and_keep();
      std::this_thread::sleep_for(10ms + ::getpid() % 16 * 1ms);
    }
    last_.begin();
    auto status = run_script(assignment_.spec.setup, folder_.work());
    std::ignore = last_.end(/*succeeded=*/false);
    return status;
  }

 private:
  [[nodiscard]] bool in_container() const { return assignment_.ground == Ground::kContainer; }
  [[nodiscard]] Installed installed() const {
    return Installed::survey(environment_, inputs_.outside);
  }

  [[nodiscard]] std::vector<std::string> marks() const {
    std::vector<std::string> marks;
    marks.reserve(inputs_.outside.size());
    for (const fs::path& path : inputs_.outside) {
      // A container's own files are the image's until they are replayed.
      marks.push_back(is_of_image(path) ? "" : mark_of(path));
    }
    return marks;
  }

  [[nodiscard]] bool is_of_image(const fs::path& path) const {
    return in_container() && std::ranges::none_of(not_of_image_, [&](const fs::path& other) {
             return is_within(path, other);
           });
  }

  [[nodiscard]] std::set<std::string> all_but_the_image() const {
    const fs::path caches = fs::path(value_of(environment_, "HOME", "/")) / ".cache";
    std::set<std::string> paths = mount_points();
    paths.insert(
        {folder_.path, assignment_.node_folder, settings_.folder, caches / "pip", caches / "uv"});
    return paths;
  }

  [[nodiscard]] Scene scene() const {
    return {list_tree(folder_.work()), in_container() ? list_tree("/", not_of_image_) : FileTree{},
            installed().digest, marks()};
  }

  /// Says whether there was a result that holds.
  [[nodiscard]] Result<bool> restore() const {
    const Digest name = installed().digest;
    const fs::path entry = cache_.entry(name);
    const auto result = SetupResult::read(entry);
    if (!result || !result->holds(marks(), in_container() || last_.is_this()) ||
        !can_replay(result->work, entry / "work", folder_.path) ||
        !can_replay(result->image, entry / "image", folder_.path)) {
      return false;
    }
    note("setup is cached, and is skipped. To run it again: --env TUPPENCE_SETUP_CACHE=refresh");
    cache_.note_use(name);
    TRY(replay(result->image, entry / "image", "/", folder_.path));
    TRY(replay(result->work, entry / "work", folder_.work(), folder_.path));
    return true;
  }

  [[nodiscard]] Result<int> run_and_keep() const {
    if (settings_.mode == Settings::Mode::kRefresh) cache_.clear();
    last_.begin();
    const Scene before = scene();
    outwait(before.work, folder_.path / "clock");
    const int status = TRY(run_script(assignment_.spec.setup, folder_.work()));
    const bool was_alone = last_.end(status == 0) || in_container();
    if (status != 0) return status;
    if (const auto kept = keep(before, scene(), was_alone); !kept) {
      cache_.clear();
      note("setup will run again next time: " + kept.error().message);
    }
    return 0;
  }

  [[nodiscard]] Result<> keep(const Scene& before, const Scene& after, bool was_alone) const {
    if (!was_alone && (before.installed != after.installed || before.marks != after.marks)) {
      return failure("another setup ran at the same time");
    }
    if (!in_container()) TRY(check_nothing_points_in());
    SetupResult result{changes_between(before.work, after.work, folder_.path),
                       changes_between(before.image, after.image, folder_.path)};
    for (std::size_t i = 0; i < inputs_.outside.size(); ++i) {
      const auto unchanged =
          is_folder(inputs_.outside[i]) ? Trace::Kind::kVisited : Trace::Kind::kRead;
      result.traces.push_back(
          {before.marks[i] == after.marks[i] ? unchanged : Trace::Kind::kChanged, after.marks[i]});
    }
    // An entry is named for what is installed when the next job looks for it.
    const Digest& name = in_container() ? before.installed : after.installed;
    const Bytes size{result.work.size().count + result.image.size().count};
    const std::vector<std::string> secrets = secrets_of(assignment_);
    return cache_.add(name, size, settings_.limit, [&](const fs::path& entry) -> Result<> {
      TRY(keep_changes(result.work, folder_.work(), entry / "work", secrets));
      TRY(keep_changes(result.image, "/", entry / "image", secrets));
      return result.write(entry);
    });
  }

  /// As an editable install in a shared environment does. That folder goes with the attempt.
  [[nodiscard]] Result<> check_nothing_points_in() const {
    constexpr auto kComplaint = "{} points into the job's folder";
    for (const fs::path& pointer : installed().pointers) {
      if (read_file(pointer).value_or("").find(folder_.work()) != std::string::npos) {
        return failure(kComplaint, pointer.native());
      }
    }
    for (const fs::path& path : inputs_.outside) {
      if (is_within(resolve_path(path), folder_.work())) return failure(kComplaint, path.native());
    }
    return {};
  }

  const Assignment& assignment_;
  const AttemptFolder& folder_;
  Environment environment_ = current_environment();
  Settings settings_;
  SetupInputs inputs_;
  SetupCache cache_;
  LastSetup last_;
  std::set<std::string> not_of_image_ = all_but_the_image();
};

}  // namespace

Launch setup_launch(const AttemptFolder& folder, const Environment& environment) {
  return {.program = kThisExecutable,
          .arguments = {"tuppence", "agent", "--setup", folder.path},
          .environment = environment,
          .folder = folder.work()};
}

Result<int> run_setup(const AttemptFolder& folder) {
  const Assignment assignment = TRY(folder.read_assignment());
  const Environment environment = current_environment();
  const Settings settings = TRY(settings_for(assignment, environment));
  if (assignment.ground == Ground::kContainer && settings.mode == Settings::Mode::kOff) {
    return run_script(assignment.spec.setup, folder.work());
  }
  const SetupInputs inputs = TRY(inputs_of_setup(assignment, folder.work(), environment));
  auto cache = SetupCache::open(settings.folder, inputs.key);
  if (cache)
    return CachedSetup(assignment, folder, settings, inputs, *std::move(cache)).carry_out();
  note("setup is not cached: " + cache.error().message);
  return run_script(assignment.spec.setup, folder.work());
}

}  // namespace tuppence
