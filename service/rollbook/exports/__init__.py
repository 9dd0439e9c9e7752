"""Export files: reading one as people save it, and verifying it with no server."""
