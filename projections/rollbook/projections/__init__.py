"""What is read from a ledger: functions of entries, with no HTTP and no database."""
