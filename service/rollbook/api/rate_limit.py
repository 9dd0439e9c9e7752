"""A token bucket for each token, in one worker."""

import math
from collections import OrderedDict
from time import monotonic

from rollbook.refusal import Reason

BURST_SECONDS = 10
_MOST_BUCKETS = 50_000

TOO_FAST = Reason(
    429,
    "too_fast",
    "a token may send {rate:g} commands a second: wait {seconds} s",
    "un jeton peut envoyer {rate:g} commandes par seconde : patientez {seconds} s",
)


class RateLimit:
    def __init__(self, per_second: float) -> None:
        self._rate = per_second
        self._burst = max(1.0, per_second * BURST_SECONDS)
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def take(self, token_hash: str) -> None:
        if not self._rate:
            return
        now = monotonic()
        left, then = self._buckets.pop(token_hash, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._rate)
        self._buckets[token_hash] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_BUCKETS:
            self._buckets.popitem(last=False)
        if left < 1:
            raise TOO_FAST(rate=self._rate, seconds=math.ceil((1 - left) / self._rate))
