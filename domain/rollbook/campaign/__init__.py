"""A campaign: its state, its entries, the fold, and how a command is decided."""
