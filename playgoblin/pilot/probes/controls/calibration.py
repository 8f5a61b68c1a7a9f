"""Finds the player by cause and effect, and learns to move, look and jump."""

import math
from collections.abc import Container
from dataclasses import replace
from itertools import permutations, product

from playgoblin.pilot.navigation.controls import Controls, turn_between
from playgoblin.pilot.navigation.jumping import land, learn_jump, measure_jump
from playgoblin.pilot.probes.controls.strokes import HOLD_S, MOVED_M, Response, coasted, press, try_pair
from playgoblin.pilot.trip import LEVEL_HEIGHTS
from playgoblin.pilot.world.actions import Action, Actions, Pair
from playgoblin.pilot.world.sight import said_on
from playgoblin.protocol.events import InputProbed
from playgoblin.protocol.messages import PLAYER_HINTS, Body, Flat, Follow
from playgoblin.session.session import Session

DEAD_INPUT_TRIES = 3
AGREEMENT = 0.6
"""From -1 to 1: how much alike a body's answers to two trials must be."""
SIDE_STEPS = 2
ROOM_M = 1.0
"""Free ahead of the player, for a press to be fair."""
LOOK_COUNTS, LOOK_S = 40, 0.25
LOOKED_RAD = 0.003
"""A camera that turns less has only swayed."""
EYE_HEIGHTS = 1.2
"""A camera within so many of the player's heights, and over it, is its eye."""
SQUARE_COSINE = 0.1
"""Two axes with more between them are not at right angles."""
ON_COURSE_COSINE = 0.3
"""A move with less is no answer to the press."""
STRIDE_HOLDS = 1.5
"""With its coasting, a stroke is as long as so many presses at full speed."""
LEAST_TOP_SPEED_M_S = 10.0
SIDE_SHARES = (0, -0.45, 0.45)
"""Of the body's size: its middle, and just inside each side."""
REST_LOOKS, REST_LOOK_S = 10, 0.2


def calibrate(game: Session, actions: Actions, player: str | None) -> Controls | None:
    """Follows the player and returns its controls, or None if no body answers."""
    found: dict[str, tuple[Pair, Response]] = {}
    body: Body | None = None
    said = said_on(game.screen())
    for pair in actions.pairs:
        if pair.axis in found:
            continue
        if not game.bodies() or game.state.paused:
            return None
        wanted = body.path if body else player
        responses = _answering(game, pair, wanted)
        if responses and wanted is None:
            responses = _beyond_chance(game, pair, responses)
        if responses and body and not pair.first.declared and actions.pairs[0].first.declared:
            # In a game that names its own keys, these only seem to work when an enemy pushes the player.
            responses = _answering(game, pair, wanted)
        if responses:
            response = max(responses, key=_likelihood)
            body, found[pair.axis] = response.body, (pair, response)
        if body and not _is_there(game, body):
            return None  # It died on trial, and what it did not answer says nothing about the controls.
        if body and body.space == "2d" and "across" in found and _stands_on_floor(game, body):
            break
    if body is None or not game.follow(Follow(body.path, _has_gravity(game, actions, body, found), False)):
        return None
    if game.view == "side":
        found.pop("along", None)
    elif len(found) == 1:
        found |= _other_axis(game, actions, body, next(iter(found.values()))[0])
    controls = _controls(game, list(found.values()), said)
    if not controls.moves:
        return None
    _learn_look(game, controls)
    learn_jump(game, controls, [a for a in actions.jumps if a.input not in {m.input for m in controls.moves}])
    return None if _hangs_where_up_left_it(game, actions, controls) else controls


def _hangs_where_up_left_it(game: Session, actions: Actions, controls: Controls) -> bool:
    """Whether it is seen from above, and only stood against a lower wall. The next trial begins clear."""
    ups = [pair.first.input for pair in actions.pairs if pair.axis == "along"]
    has_gone_up = controls.jump_action is not None and controls.jump_action.input in ups
    return game.view == "side" and has_gone_up and not game.grounded and game.velocity[2] == 0


def _other_axis(game: Session, actions: Actions, body: Body, known: Pair) -> dict[str, tuple[Pair, Response]]:
    """Tries the other axis a few steps away: a wall may have stood on one side, and a key may be dead."""
    missing = [pair for pair in actions.pairs if pair.axis != known.axis][:1]
    for pair, (away, back) in product(missing, permutations((known.first, known.second))):
        for _ in range(SIDE_STEPS):
            press(game, away, known)
            if answers := _answering(game, pair, body.path):
                return {pair.axis: (pair, answers[0])}
        for _ in range(SIDE_STEPS):
            press(game, back, known)
    return {}


def _answering(game: Session, pair: Pair, wanted: str | None) -> list[Response]:
    return [r for r in try_pair(game, pair) if _answers(r) and _is_named(r.body, wanted)]


def _beyond_chance(game: Session, pair: Pair, responses: list[Response]) -> list[Response]:
    """Keeps the bodies that answer again and again. In a crowd, someone keeps step with the keys once."""
    best = max(responses, key=_likelihood).body
    # Whatever holds the player, such as its level, holds its camera too.
    rivals = [body for body in game.bodies() if not f"{best.path}/".startswith(f"{body.path}/")]
    others = {hint for body in rivals for hint in body.hints}
    if PLAYER_HINTS.intersection(best.hints) - others:
        return responses
    swapped = replace(pair, first=pair.second, second=pair.first)
    # Unevenly, or a patrol with the right beat would follow.
    for trial, sign in ((swapped, -1), (swapped, -1), (pair, 1)):
        again = {r.body.path: r for r in _answering(game, trial, None)} if responses else {}
        responses = [
            r
            for r in responses
            if r.body.path in again and sign * r.agreement(again[r.body.path]) > AGREEMENT
        ]
    return responses


def _is_there(game: Session, body: Body) -> bool:
    return any(other.path == body.path for other in game.bodies())


def _is_named(body: Body, wanted: str | None) -> bool:
    return wanted is None or body.path == wanted or body.path.endswith("/" + wanted)


def _answers(response: Response) -> bool:
    # An enemy that happens to start walking also moves one way.
    hinted = bool(PLAYER_HINTS.intersection(response.body.hints))
    return response.both_ways or (hinted and (response.one_way or response.turn != 0))


def _likelihood(response: Response) -> tuple[bool, bool, int, float]:
    """Ranks a body as the player. Pets and camera rigs follow too, but later and less."""
    hints = response.body.hints
    return "solid" in hints, response.both_ways, len(hints), response.stride


def _stands_on_floor(game: Session, body: Body) -> bool:
    return "solid" in body.hints and game.follow(Follow(body.path, True, False)) and land(game)


def _has_gravity(game: Session, actions: Actions, body: Body, found: Container[str]) -> bool:
    if body.space == "3d" or "along" in found:
        return body.space == "3d"
    if "solid" in body.hints:
        return _stands_on_floor(game, body)
    # Seen from above, it may only have stood between two walls.
    return game.follow(Follow(body.path, True, False)) and any(
        measure_jump(game, key, again=False) for key in actions.jumps
    )


def _controls(game: Session, found: list[tuple[Pair, Response]], said: frozenset[str]) -> Controls:
    """`said` is what the screen said as the trial began."""
    controls = Controls(diagonals=game.body.size is not None)
    for pair, response in found:
        if response.turn:
            controls.turns = {pair.first: response.turn, pair.second: -response.turn}
    directions = {p.axis: r.direction(in_body_frame=bool(controls.turns)) for p, r in found if not r.turn}
    if (
        len(directions) == 2
        and abs(sum(a * b for a, b in zip(*directions.values(), strict=True))) > SQUARE_COSINE
    ):
        # A wall or a slope bent one of them, so the usual layout is the better guess.
        directions = {"across": (-1, 0), "along": (0, game.ahead)}
    for pair, response in found:
        if response.turn:
            continue
        u, v = directions[pair.axis]
        controls.moves |= {pair.first: (u, v), pair.second: (-u, -v)}
        controls.speed = max(controls.speed, response.stride / (HOLD_S * STRIDE_HOLDS))
        sides = [(pair.first, response.firsts), (pair.second, response.seconds)]
        for (action, strokes), (opposite, others) in zip(sides, reversed(sides), strict=True):
            if response.moved(strokes) and not coasted(strokes, others):
                _log_probe(game, action, InputProbed(expected="move", worked=True))
                continue
            tries = _tries(game, controls, action, opposite, pair, has_stepped_away=pair is found[-1][0])
            is_dead = bool(tries) and not tries[-1].worked
            if is_dead and said_on(game.screen()) - said and not _any_move_works(game, controls, found):
                continue  # The game has ended meanwhile, or begun a scene that takes no input.
            for probe in tries:
                _log_probe(game, action, probe)
            if is_dead:
                controls.dead.append(action)
                del controls.moves[action]
    game.top_speed = max(LEAST_TOP_SPEED_M_S, 2 * controls.speed)
    return controls


def _any_move_works(game: Session, controls: Controls, found: list[tuple[Pair, Response]]) -> bool:
    moves = ((action, pair) for pair, _ in found for action in (pair.first, pair.second))
    return any(math.hypot(*_shift(game, controls, action, pair)) > MOVED_M for action, pair in moves)


def _tries(
    game: Session, controls: Controls, action: Action, opposite: Action, pair: Pair, *, has_stepped_away: bool
) -> list[InputProbed]:
    """Tries a move until it works, or is shown not to. It steps away first, so that there is room."""
    # Keys that the game does not name may only have seemed to work, when an enemy pushed the player.
    room, (u, v) = has_stepped_away and opposite.declared, controls.moves[action]
    tries: list[InputProbed] = []
    for _ in range(2 * DEAD_INPUT_TRIES):
        displacements, height = game.displacements, game.pos[2]
        room = room or math.hypot(*_shift(game, controls, opposite, pair)) > MOVED_M
        room = room or (opposite.declared and not controls.turns and _has_its_back_to_a_wall(game, (u, v)))
        du, dv = _shift(game, controls, action, pair)
        moved = math.hypot(du, dv) > MOVED_M
        if moved and (not game.grounded or du * u + dv * v < ON_COURSE_COSINE * math.hypot(du, dv)):
            room = False  # Something else may have pushed or thrown the player, so this try says nothing.
            continue
        room &= (
            displacements == game.displacements and abs(game.pos[2] - height) < LEVEL_HEIGHTS * game.height
        )
        fair = room and game.in_play and game.grounded and (moved or not _is_at_a_ledge(game, u))
        tries.append(InputProbed(expected="move", worked=moved, clear=fair, others_worked=True))
        fair_ones = sum(one.clear for one in tries)
        # Only fair tries prove anything, so one that was not is made up for, if any was.
        if moved or DEAD_INPUT_TRIES in (fair_ones, len(tries) - fair_ones):
            break
    return tries


def _is_at_a_ledge(game: Session, ahead: float) -> bool:
    """Whether something stands just before its feet in a side view, such as the step that it came down."""
    if game.view != "side":
        return False
    x, y, height = game.pos
    ankle = height + game.height * (1 / 2 + min(SIDE_SHARES))
    ray = (x, y, ankle), (x + ahead * (game.width / 2 + MOVED_M), y, ankle)
    return game.rays([ray], from_inside=False).distance[0] >= 0


def _has_its_back_to_a_wall(game: Session, way: Flat) -> bool:
    """Whether there is room ahead and a wall behind, which shows that rays see this game's walls."""
    if game.view == "plan":
        return False
    (u, v), (x, y, height), reach = way, game.pos, game.width / 2
    # Across the whole of its body, which is its height from the side and its width from above.
    starts = [
        (x, y, height + game.height * (1 / 2 + share))
        if game.view == "side"
        else (x - v * share * game.width, y + u * share * game.width, height)
        for share in SIDE_SHARES
    ]
    lengths = (-reach - MOVED_M, *[reach + ROOM_M] * len(starts))
    rays = [
        (start, (start[0] + u * metres, start[1] + v * metres, start[2]))
        for start, metres in zip([starts[0], *starts], lengths, strict=True)
    ]
    behind, *ahead = game.rays(rays, from_inside=False).distance
    return behind >= 0 and max(ahead) < 0


def _shift(game: Session, controls: Controls, action: Action, pair: Pair) -> Flat:
    """Measures one press, from rest, since coasting from the last would pass for an answer."""
    for _ in range(REST_LOOKS):
        game.wait(REST_LOOK_S)
        if math.hypot(*game.velocity[:2]) < MOVED_M:
            break
    stroke = press(game, action, pair).get(game.path)
    return (0, 0) if stroke is None else stroke.body_shift if controls.turns else stroke.shift


def _log_probe(game: Session, action: Action, probe: InputProbed) -> None:
    probe.hold = [action.input]
    game.log(probe, action.name, game.player_position())


def _learn_look(game: Session, controls: Controls) -> None:
    if game.view != "plan" or not (before := game.state.camera) or not game.state.player:
        return
    x, y, z = (a - b for a, b in zip(before.pos, game.state.player.pos, strict=True))
    controls.first_person = math.hypot(x, z) < game.width and abs(y) < EYE_HEIGHTS * game.height
    turns = []
    for counts in (LOOK_COUNTS, -LOOK_COUNTS):
        game.hold((), LOOK_S, look=(counts, 0))
        after = game.state.camera or before
        turns.append(turn_between(before.heading, after.heading))
        before = after
    if turns[0] * turns[1] < 0 and min(map(abs, turns)) > LOOKED_RAD:
        controls.look_rad_per_count = (turns[0] - turns[1]) / (2 * LOOK_COUNTS)
