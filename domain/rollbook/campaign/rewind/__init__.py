"""Retraction, correction and what-if: play the ledger again as it should have been."""
