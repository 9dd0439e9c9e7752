import pytest

from tests.hidden.twins import SYSTEMS
from tests.support.game import Game


@pytest.fixture
def game():
    """Galactiques, where a critical failure gives a luck point. Ana has none left."""
    game, sheet = Game("galactiques", luck_turns=True), SYSTEMS["galactiques"].sheet
    game.create("ana", owner="p1", **sheet())
    game.create("bob", owner="p2", **sheet())
    game.create("ghost", hidden=True, **sheet(12, armour=1))
    game.do("spend", character="ana", pool="pc", amount=2)
    return game
