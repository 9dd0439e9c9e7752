"""The running ledger: live campaigns in memory, the write path, and the operator's jobs."""
