#include "dataset/pack.h"

#include <utility>

namespace tuppence {

Error nothing_to_pack(const std::string& source, const std::vector<SkippedFile>& skipped) {
  const std::string example =
      skipped.empty() ? "" : fmt::format(" ({}: {})", skipped.back().path, skipped.back().reason);
  return bad_input("{} has no pictures to pack{}", source, example)
      .with_remedy("Give class folders, a manifest, or archives. See: tuppence data pack --help");
}

Result<Packed> pack(const std::string& source, std::string_view uri, const PackOptions& options) {
  const auto store = TRY(open_destination(uri));
  const auto opened = TRY(open_source(source, options.source, store->uri()));
  const std::vector<std::string>& given = options.source.classes;
  if (!given.empty()) {  // Most sources know their classes, and a misfit is best found at once.
    const std::vector<std::string> found = opened->facts({}).classes;
    TRY(at(source, number_classes({found.begin(), found.end()}, given, /*is_closed=*/true)));
  }

  Lease lease(*store, Lease::Holder::kWriter);
  const std::string address = TRY(open_store(source))->uri();
  const PackNotes notes(*store, address);
  auto [written, facts, resumed, known] = TRY(pack_source(*opened, options, *store, lease, notes));
  if (written.shards.empty()) return nothing_to_pack(source, facts.skipped);

  Numbering numbering =
      TRY(at(source, number_classes(written.labels(), given.empty() ? facts.classes : given,
                                    /*is_closed=*/!given.empty())));
  std::vector<Shard> shards = TRY(label_shards(*store, written.shards, numbering));
  Manifest manifest{std::move(numbering.classes), std::move(written.fields), std::move(shards)};
  Packed packed{*TRY(publish(*store, lease, std::move(manifest), {.change = "pack " + address})),
                resumed};
  packed.skipped = std::move(facts.skipped);
  packed.warnings = std::move(facts.warnings);
  ignore(notes.remove());
  return packed;
}

}  // namespace tuppence
