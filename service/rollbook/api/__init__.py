"""The HTTP API. A route says who is asking, then hands over to the ledger or a projection."""
