"""Who may resolve, what a call fixes and leaves to its thrower, and what `@name` reads."""

from tests.support.game import Game
from tests.support.wasteland import MACE, Wastes


def test_a_player_cannot_resolve_with_hidden_dice():
    game = Wastes()
    hit = game.attack(9)["seq"]
    for visibility in ("secret", "blind"):
        code = game.refused(403, "resolve", who="p1", roll=hit, visibility=visibility, faces=[4])
        assert code == "gm_only"
    game.do("resolve", who="p1", roll=hit, faces=[4])
    assert game.pool("brute", "health") == 21


def test_whoever_throws_for_the_gm_picks_the_die_but_spends_nothing():
    game = Wastes()
    call = game.do("call", command={"type": "wasteland.attack", **MACE}, thrower="p1")["seq"]
    spend = {"with": {"spend": {"eclat": 1}}}
    assert game.refused(403, "throw", who="p1", call=call, **spend) == "not_your_choice"
    thrown = game.do("throw", who="p1", call=call, faces=[14], **{"with": {"die": "d20"}})
    assert thrown["roll"]["total"] == 22


def test_a_formula_reads_a_skill_where_there_is_no_such_stat():
    game = Game("custom")
    made = game.create("mira", stats={"dex": 3}, skills={"dex": 9, "stealth": 2})["seq"]
    taught = game.do("update_character", character="mira", skills={"stealth": 4})["seq"]
    roll = game.do("roll", character="mira", expression="1d20+@dex+@stealth", faces=[10])
    terms = game.audit(roll["seq"])["roll"]["terms"][1:]
    assert [(term["value"], term["set_by"]) for term in terms] == [(3, made), (4, taught)]


def test_a_call_tells_the_terms_that_it_fixes():
    game = Wastes()
    check = {"type": "wasteland.check", "character": "kael", "stat": "trempe", "difficulty": 15}
    call = game.do("call", command=check | {"modifier": -2})
    assert call["text"].endswith("Kael rolls Grit × 2 (difficulty 15, modifier -2).")
    assert game.sheet("kael")["pending"][0]["text"].endswith("(difficulty 15, modifier -2)")
    assert "(difficulté 15, modificateur -2)" in game.entry(call["seq"], language="fr")["text"]
