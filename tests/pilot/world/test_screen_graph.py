from playgoblin.pilot.memory import Memory
from playgoblin.pilot.world.screen_graph import MAX_ALIKE, ScreenGraph
from playgoblin.pilot.world.sight import Sight
from playgoblin.protocol.messages import Button, Screen


def sight(*buttons):
    return Sight(Screen(buttons=[Button(path, label, (0, 0)) for path, label in buttons]), "menu", False)


def test_a_screen_is_known_whatever_names_the_engine_made_up():
    first, again, other = (
        sight((f"/@Box@{number}/@Button@{number + 1}", label)).signature
        for number, label in ((2, "Gold: 5"), (40, "Gold: 70"), (2, "Shop"))
    )
    assert first == again
    assert first != other


def test_only_some_of_many_alike_are_tried():
    graph, slots = ScreenGraph(Memory()), sight(*((f"/@Slot@{n}", "") for n in range(20))).buttons
    graph.note("bag", list(slots))
    while untried := graph.untried("bag"):
        graph.tried.add(untried[0])
    assert len(graph.tried) == MAX_ALIKE


def test_the_way_back_to_an_untried_button_is_the_shortest():
    graph = ScreenGraph(Memory())
    graph.tried |= {"long", "short", "on"}
    for signature, buttons in {"title": ["long", "short"], "detour": ["on"], "audio": ["mute"]}.items():
        graph.note(signature, buttons)
    for link in (("title", "long", "detour"), ("detour", "on", "audio"), ("title", "short", "audio")):
        graph.link(*link)
    assert graph.toward_untried("title") == "short"
    graph.tried.add("mute")
    assert graph.toward_untried("title") is None
