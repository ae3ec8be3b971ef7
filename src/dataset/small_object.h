// The JSON objects that a dataset keeps beside its content: versions, tags and notes.
#pragma once

#include <string>

#include "base/json.h"
#include "store/store.h"

namespace tuppence {

template <class T>
Result<T> read_small_object(const Store& store, const std::string& key, int newest_format) {
  const std::string text = TRY(store.get(key));
  if (Json::accept(text)) return at(store.uri() + "/" + key, decode_stored<T>(text, newest_format));
  return bad_input("{}/{} is damaged", store.uri(), key)
      .with_remedy("Restore that file, or delete it to give up what it stood for.");
}

}  // namespace tuppence
