#include "loader/loader_json.h"

#include "base/host.h"
#include "base/json.h"
#include "image/transforms_json.h"

namespace tuppence {

TUPPENCE_JSON_FIELDS(Normalize, mean, std);
TUPPENCE_JSON_NAMED(Shuffle, kShuffleNames);
TUPPENCE_JSON_FIELDS(Order, global_batch_size, shuffle, drop_last, seed, rank, world_size);
TUPPENCE_JSON_FIELDS(Position, epoch, offset, width);
TUPPENCE_JSON_FIELDS(LoaderState, dataset, split, shuffle, balance, seed, global_batch_size,
                     position);

namespace {

constexpr int kStateFormat = 2;
constexpr int kMostThreads = 1024;
constexpr int kMostPrefetch = 1024;

struct Request {
  Order order;
  bool balance = false;
  bool wants_pictures = true;
  std::vector<Json> image;
  bool exif_rotation = true;
  std::vector<std::string> fields;
  std::optional<int> threads;
  int ranks_on_node = 1;
  int prefetch = LoaderOptions{}.prefetch;
};

TUPPENCE_JSON_FIELDS(Request, order, balance, wants_pictures, image, exif_rotation, fields, threads,
                     ranks_on_node, prefetch);

Result<> add_by_name(std::string_view name, const Json& json, Recipe& recipe) {
  if (recipe.normalize) {
    return bad_input("it comes after Normalize").with_remedy("Put Normalize last, and once.");
  }
  if (name != "Normalize") {
    recipe.transforms.push_back(TRY(parse_transform(json)));
    return {};
  }
  recipe.normalize = TRY(json_as<Normalize>(json));
  return recipe.normalize->check();
}

}  // namespace

Result<LoaderOptions> parse_loader_options(std::string_view json) {
  const auto request = TRY(parse_json_as<Request>(json));
  const int fair_share = usable_cpus() / std::max(1, request.ranks_on_node);
  LoaderOptions options{.order = request.order,
                        .balance = request.balance,
                        .wants_pictures = request.wants_pictures,
                        .recipe = {.exif_rotation = request.exif_rotation},
                        .fields = request.fields,
                        .threads = request.threads.value_or(std::clamp(fair_share, 1, 32)),
                        .prefetch = request.prefetch};
  if (options.threads < 1 || options.threads > kMostThreads) {
    return bad_input("threads must be from 1 to {}, not {}", kMostThreads, options.threads);
  }
  if (options.prefetch < 1 || options.prefetch > kMostPrefetch) {
    return bad_input("prefetch must be from 1 to {}, not {}", kMostPrefetch, options.prefetch);
  }
  for (const Json& transform : request.image) {
    const std::string name = transform.value("transform", "");
    TRY(at(name, add_by_name(name, transform, options.recipe)));
  }
  return options;
}

std::string encode_loader_state(const LoaderState& state) {
  return encode_stored(state, kStateFormat);
}

Result<LoaderState> decode_loader_state(std::string_view json) {
  return at("the loader state", decode_stored<LoaderState>(json, kStateFormat));
}

}  // namespace tuppence
