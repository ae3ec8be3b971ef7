// One of the pictures that a loader makes of each sample.
#pragma once

#include "image/transforms.h"
#include "loader/finish/finish.h"

namespace tuppence {

struct View {
  std::vector<Transform> transforms;
  Finish finish;
  Finish deferred;  ///< It follows `finish` once the consumer has had a turn: see deferred.h.
};

}  // namespace tuppence
