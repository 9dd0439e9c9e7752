"""A GM and a player, each in their own browser, from an empty server to the replay."""

import re

from playwright.sync_api import expect

STATS = ("Dexterity", "Might", "Insight", "Presence", "Grit")


def make_fighter(who, name, scores, weapon, damage):
    who.press("New character")
    who.fill({"Name": name, **dict(zip(STATS, scores, strict=True))})
    who.add_row("Weapons", {"Name": weapon, "Damage": damage})
    who.submit()


def test_a_gm_and_a_player_set_up_fight_contest_rule_and_replay(visit):
    gm, player = visit(), visit()

    # The GM opens a campaign, and the player joins by a link.
    gm.page.goto(gm.url)
    gm.fill({"Campaign’s name": "The toll bridge", "Your name, as GM": "Morgan"}, gm.page)
    gm.page.get_by_role("radio", name="Wasteland").check()
    gm.page.get_by_text("Options", exact=True).click()
    gm.fill({"Who may use physical dice": "Everyone", "A tie hits in melee": True}, gm.page)
    gm.press("Create the campaign")
    gm.seated().tab("Members")
    expect(gm.page.get_by_role("row", name="A tie hits in melee")).to_contain_text("yes")
    gm.fill({"Name": "Camille"}, gm.page)
    gm.press("Invite")
    player.page.goto(gm.page.get_by_label("Link for Camille").input_value())
    player.press("Join")
    player.seated()
    gm.tab("Table")

    # Each makes a character, and sees the other's.
    make_fighter(player, "Kael", (4, 5, 3, 3, 4), "Sabre", "6")
    make_fighter(gm, "Brute", (2, 6, 2, 2, 4), "Club", "1d6")
    expect(gm.pool("Kael", "health")).to_have_text("23")
    expect(player.pool("Brute", "health")).to_have_text("25")
    expect(player.sheet("Brute").get_by_role("button", name="Attack")).to_have_count(0)

    # The fight starts, with Kael first.
    gm.press("Start a session")
    gm.submit({"Title": "Ambush"})
    gm.press("Start a combat")
    gm.dialog.get_by_role("checkbox", name="Kael").check()
    gm.dialog.get_by_role("checkbox", name="Brute").check()
    gm.more()
    gm.submit({"Physical dice": "9 2"})
    turn = player.page.get_by_role("list", name="Turn order").locator("[aria-current]")
    expect(turn).to_have_text("Kael")

    # He misses by a point, buys a hit, and deals its damage.
    player.press("Attack", player.sheet("Kael"))
    expect(player.dialog).to_contain_text("70% to succeed")
    player.more()
    player.submit({"Physical dice": "3"})
    seq = player.latest_seq()
    attack = player.entry(seq)
    expect(gm.entry(seq)).to_contain_text("8 against 9, a failure")
    expect(attack.get_by_role("button", name="Resolve")).to_have_count(0)
    attack.get_by_role("button", name=re.compile("Boost.*−1 Bonne Aventure.*success")).click()
    expect(gm.pool("Kael", "bonne_aventure")).to_have_text("2")
    player.press("Resolve", attack)
    expect(attack.get_by_role("button")).to_have_count(0)
    expect(gm.pool("Brute", "health")).not_to_have_text("25")
    player.press("Next turn")
    expect(turn).to_have_text("Brute")

    # The GM calls for a roll. It waits for the player, who picks the die and checks it.
    gm.press("Call for a roll")
    gm.submit({"Command": "Check", "Character": "Kael", "Stat": "Grit", "Difficulty": 12})
    expect(gm.page.get_by_role("region", name="Waiting")).to_contain_text("Waits for Camille")
    player.press("Throw")
    expect(player.dialog).to_contain_text("70% to succeed")
    player.submit({"Die": "d20"})
    expect(player.latest).to_contain_text("Dice checked")
    expect(gm.latest.get_by_role("img", name="d20").first).to_be_visible()
    expect(gm.page.get_by_role("region", name="Waiting")).to_have_count(0)

    # The GM wounds Kael. The player contests, and the GM previews a correction, then rules.
    gm.press("Wound", gm.sheet("Kael"))
    gm.submit({"Amount": 9})
    wound = gm.latest_seq()
    expect(player.pool("Kael", "health")).to_have_text("14")
    player.entry(wound).get_by_role("link", name=f"#{wound}").click()
    expect(player.page.get_by_text("Verified by the server")).to_be_visible()
    player.press("Contest")
    player.submit({"Reason": "You said four."})
    player.tab("Table")
    expect(gm.entry(wound)).to_contain_text("Contested")
    gm.tab("Disputes")
    gm.page.get_by_role("link", name="You said four.").click()
    gm.fill({"Verdict": "Void the entry"}, gm.page)
    expect(gm.page.locator(".what-if")).to_contain_text("14/23 → 23/23")
    gm.fill({"Verdict": "Correct the entry", "Amount": 4, "Reason": "So I did."}, gm.page)
    expect(gm.page.locator(".what-if")).to_contain_text("14/23 → 19/23")
    expect(player.pool("Kael", "health")).to_have_text("14")
    gm.press("Rule")
    expect(player.pool("Kael", "health")).to_have_text("19")
    expect(player.entry(wound)).to_contain_text("Corrected")

    # In the replay the sheets follow, and a point on a chart leads to its entry.
    player.tab("Replay")
    player.page.get_by_role("link", name="Session 1: Ambush").click()
    expect(player.pool("Kael", "health")).to_have_text("23")
    player.page.get_by_role("slider").press("End")
    expect(player.pool("Kael", "health")).to_have_text("19")
    player.press("Previous step")
    expect(player.pool("Kael", "health")).to_have_text("14")
    player.page.get_by_role("link", name="Kael · Health → 14").press("Enter")
    expect(player.page.get_by_role("heading", name=f"Entry #{wound}")).to_be_visible()

    gm.tab("Dice")
    expect(gm.page.get_by_role("heading", name="d10, physical dice")).to_be_visible()
    expect(gm.page.get_by_role("img", name="2: 1, for 0.3 expected; 3: 1,")).to_be_visible()
    for who in (gm, player):
        expect(who.page.locator(".alarms")).to_be_empty()
