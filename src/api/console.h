// Serves the console's files, which are built in. They hold no data, so they need no token.
#pragma once

#include <string_view>

#include "net/http.h"

namespace tuppence {

/// Any path outside /assets/ is one of the page's own views, and gets the page.
HttpResponse console_response(std::string_view path);

}  // namespace tuppence
