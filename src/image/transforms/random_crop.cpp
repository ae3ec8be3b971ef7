#include <algorithm>

#include "image/transforms.h"

namespace tuppence {

Result<> RandomCrop::check() const {
  TRY(padding.check());
  return check_output_size(size);
}

Result<> RandomCrop::apply(Edits& edits, Random& random) const {
  TRY(padding.apply(edits, random));
  if (pad_if_needed) {
    // torchvision adds all that is lacking on each side.
    const int across = std::max(0, size.width - edits.size().width);
    const int down = std::max(0, size.height - edits.size().height);
    TRY(Pad{across, down, across, down, padding.border}.apply(edits, random));
  }

  const Size picture = edits.size();
  if (picture.width < size.width || picture.height < size.height) {
    return bad_input("RandomCrop cannot take {}x{} from a picture of {}x{}", size.width,
                     size.height, picture.width, picture.height)
        .with_remedy("Pass pad_if_needed=True, or put a Resize before it.");
  }
  edits.add(Crop{draw_place(size, picture, random)});
  return {};
}

}  // namespace tuppence
