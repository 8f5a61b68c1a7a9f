"""What a function provides for in its numbers, in the words of GDScript and of JavaScript."""

import pytest

from playgoblin.project.handlings import handlings_in
from playgoblin.protocol.code import key_of_handling


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        (["if gold < ( a if b else c ) :", "gold - = a"], {"floored"}),
        (["if gold > = goal :"], set()),
        (["if price > Stats . gold :"], {"floored"}),
        (['if bag [ "gold" ] > 0 :'], {"floored"}),
        (["if ( this . gold >= 10 )", "this . gold -= 10"], {"floored"}),
        (["if gold < 0 :", "gold = 0"], {"floored"}),
        (["if gold < 0 :", "show_debt ( )"], {"signed"}),
        (["if gold < = - 100 :"], {"signed"}),
        (["if 0 > gold :"], {"signed"}),
        (["label . text = str ( absi ( Stats . gold ) )"], {"signed"}),
        (["if gold > max_gold :", "decay ( )"], {"overfilled"}),
        (["if gold > max_gold :", "gold = max_gold"], set()),
        (["if gold > best :", "gold - = 5"], {"floored"}),
        (["if gold > best :"], set()),
        (["gold < < = 1"], set()),
        (['localStorage . setItem ( "purse" , gold )'], {"saved"}),
    ],
)
def test_what_is_provided_for(statements, expected):
    keys = handlings_in("act", statements)
    kinds = ("floored", "signed", "overfilled", "saved")
    assert {kind for kind in kinds if key_of_handling(kind, "gold") in keys} == expected


@pytest.mark.parametrize(
    ("statement", "is_spent"),
    [
        ("Stats . purse - = item . price", True),
        ("purse [ kind ] = clamp ( purse [ kind ] - amount , 0 , INF )", True),
        ("this . purse -= cost", True),
        ("purse - = 1", False),
        ("purse - = hit . damage", False),
        ("left = purse - cost", False),
    ],
)
def test_what_is_paid_with(statement, is_spent):
    assert (key_of_handling("spent", "purse") in handlings_in("act", ["pass", statement])) == is_spent
