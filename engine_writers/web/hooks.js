// What a game says of itself: through our own hook, or through one of those that coding agents add.

const isNumber = (value) => typeof value === "number" && Math.abs(value) < 1e6;
const nameOf = (...values) => values.find((value) => typeof value === "string" && value);

function stateAsText() {
  const text = window.render_game_to_text?.();
  return typeof text === "string" && text.trimStart().startsWith("{") ? JSON.parse(text) : text;
}

function stateFromOtherHooks() {
  const told = stateAsText() ?? {};
  const [game, state] = [window.__GAME__ ?? {}, window.__GAME_STATE__ ?? {}];
  const player = told.player ?? game.player;
  return {
    scene: nameOf(told.scene, told.mode, game.mode, game.state),
    score: told.score ?? state.score ?? game.score,
    player: player?.mesh ?? player?.sprite ?? player,
  };
}

function readState() {
  try {
    return (typeof window.gameState === "function" ? window.gameState() : stateFromOtherHooks()) ?? {};
  } catch {
    return {}; // Many throw until the game has loaded.
  }
}

function placeOf(player) {
  const place = player?.position ?? player?.pos ?? player;
  const pos = (Array.isArray(place) ? place.slice(0, 3) : [place?.x, place?.y, place?.z]).filter((part) => part !== undefined);
  const grounded = player?.grounded ?? player?.onGround;
  return {
    pos: pos.length >= 2 && pos.every(isNumber) ? pos : null,
    grounded: typeof grounded === "boolean" ? grounded : null,
  };
}
