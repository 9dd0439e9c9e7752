"""The rule systems on this machine, found through the entry-point group `rollbook.systems`."""

import logging
from functools import cache
from importlib.metadata import entry_points

from rollbook.campaign.rules import Shelf
from rollbook.campaign.system import RuleSystem

log = logging.getLogger("rollbook")


@cache
def installed_systems() -> Shelf:
    systems = []
    for point in entry_points(group="rollbook.systems"):
        try:
            system = point.load()()
            if not isinstance(system, RuleSystem):
                raise TypeError(f"{point.value} is not a RuleSystem")
        except Exception:
            # One broken package must not take every other game's campaigns down.
            log.exception("the rule system %s could not be loaded", point.name)
        else:
            systems.append(system)
    return Shelf(systems)
