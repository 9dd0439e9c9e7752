"""The bytes that are hashed and signed. docs/proofs.md specifies them."""
