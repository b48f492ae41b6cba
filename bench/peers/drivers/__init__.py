"""One program for each peer, which builds a flat scene in it and renders on request."""
