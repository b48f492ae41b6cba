"""The scenes, as scene files for Sfumato and as flat triangles and materials for its peers."""
