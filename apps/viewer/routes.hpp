// Each request has the page's changes as its body. The answer is a stream of messages: a line of JSON, and then the
// bytes of as many files as its member `files` has lengths. A message with `error` is the last.
//
//   /options     The table of options.
//   /scene       What the controls show, and the command that renders it.
//   /scene-file  The scene file that renders it.
//   /picture     Progress, then the picture, its edge map and its sample map. With `width`, `height` and `samples` it
//                is a preview, and with `draft` too a quicker one, with no maps.
//   /depth       Metres to what is seen at `x`, `y` of a picture of `width` by `height`; null for the sky.
//   /pattern     A picture of the sample pattern.
//   /edition     Waits until the input's edition is another than `after`.
#pragma once

#include "http.hpp"
#include "pictures.hpp"
#include "session.hpp"

namespace sfumato::viewer {

/// Both must outlive the routes.
Routes routes_for(Session& session, PreviewRenderer& renderer);

}  // namespace sfumato::viewer
