// What the writer asks of the page, and what the page may tell it.

const HEAP_EVERY_FRAMES = 300;
const PROMISE_TURNS = 30;
const TASK_TURNS = 3;
const SCROLL_PAINTS = 3;
const HOOKED_PLAYER = "player";
const logged = [];

// Lets the page's promises settle between frames. A real task would also let the browser paint, which is slow.
async function settle() {
  for (let turn = 0; turn < PROMISE_TURNS; turn++) await Promise.resolve();
}

const sceneOf = (state) => String(state.scene ?? stageScene() ?? location.pathname);
const placeAt = (path, state, mayLook) => (path === HOOKED_PLAYER ? placeOf(state.player) : drawnPlace(path, mayLook));

function sample(path) {
  const state = readState();
  return { scene: sceneOf(state), score: Number.isFinite(state.score) ? state.score : null, ...placeAt(path, state, false), events: logged.splice(0) };
}

function bodies() {
  const { pos } = placeOf(readState().player);
  return pos ? [[HOOKED_PLAYER, pos, ["named", "reads_input"]]] : drawnBodies().map((body) => [body.path, body.pos, body.hints]);
}

// Afterwards, all that the page has learned so far has had its effect, and its errors are told.
async function catchUp() {
  for (let turn = 0; turn < TASK_TURNS; turn++) await nextTask();
  reportMuted();
}

async function step([first, count, isLookedAt, followedPath, skippedFrames]) {
  const frames = [];
  seen.mustPause = false;
  while (frames.length < count && !seen.mustPause && !(frames.length && window.__GLITCHLESS_PLAYTEST_DONE__)) {
    driveAnimations();
    Object.assign(drawing, { frame: first + frames.length, calls: 0, isSeen: options.timed || (frames.length === count - 1 && (isLookedAt || comparesWebglPixels())) });
    draws.frame = drawing.frame;
    const began = realNow();
    runFrame(first + frames.length + skippedFrames);
    const scripts = realNow() - began;
    if (options.timed) finishDrawing();
    const frame = { ms: realNow() - began, update_ms: scripts, draw_calls: contexts.size ? drawing.calls : null };
    await settle();
    noteSounds();
    draws.frame++; // What follows is the next frame's input.
    reportMuted();
    if ((first + frames.length) % HEAP_EVERY_FRAMES === HEAP_EVERY_FRAMES - 1) {
      window.gc?.();
      frame.heap_mb = performance.memory.usedJSHeapSize / 2 ** 20;
    }
    frames.push({ ...frame, ...sample(followedPath), triggers: takeTriggers(), variables: variablesAt(first + frames.length + 1) });
  }
  holdAnimations(); // The next step may be minutes away.
  drawing.isSeen = true;
  const must_pause = seen.mustPause;
  seen.mustPause = false;
  return JSON.stringify({ frames, must_pause, ...status() });
}

// The GPU's queue would grow until one call took so long that it looked like a hang.
const waitForDrawing = () => [...(options.timed ? [] : contexts.keys())].forEach(pixelsOf);

// The browser scrolls in a thread of its own, and tells the page as it next paints.
async function waitForScrolling() {
  for (let turn = 0; turn < SCROLL_PAINTS; turn++) await new Promise(realAnimationFrame);
}

function status() {
  const focus = document.activeElement;
  return {
    captured: Boolean(document.pointerLockElement),
    focus: focus?.matches(BUTTONS) ? pathOf(focus) : "",
    done: Boolean(window.__GLITCHLESS_PLAYTEST_DONE__),
  };
}

// Gives the page its own clock back, for a person, until F8.
function handOver() {
  let frame = 0;
  realInterval(() => {
    driveAnimations();
    runFrame(frame++);
  }, FRAME_MS);
  document.title += " (your turn)";
  return new Promise((end) => addEventListener("keydown", ({ key }) => key === "F8" && end(), true));
}

window.playgoblin = Object.freeze({
  log: (type, data = null) => void logged.push([String(type), JSON.parse(JSON.stringify(data) ?? "null"), sceneOf(readState())]),
});

Object.defineProperty(window, "__goblin", {
  value: {
    step,
    catchUp,
    waitForDrawing,
    waitForScrolling,
    handOver,
    aim,
    texts,
    look,
    snapshot,
    hasFlatCanvas,
    declare,
    openScope,
    enterClosure,
    leaveClosure,
    trigger,
    triggerOn,
    find,
    readVariables,
    readChanges,
    firstVariables: () => JSON.stringify(variablesAt(0)),
    bodies,
    otherBodies,
    targets: drawnTargets,
    sample: () => sample(HOOKED_PLAYER),
    mustPause: () => seen.mustPause,
    scene: () => sceneOf(readState()),
    place: (path) => placeAt(path, readState(), true),
    buttons: () => [...shownElements().filter(isButton).map(describeButton), ...drawnButtons()],
    paintedWords: () => paintedTexts().map(({ text }) => text.trim()),
    inlineScripts: () => [...document.scripts].filter((script) => !script.src).map((script) => script.text),
  },
});
