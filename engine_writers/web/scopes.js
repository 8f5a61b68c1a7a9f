// Where the game keeps its state: its hooks, the scopes that scopes.py opens, and the callbacks that it has left with the browser.

const ROOT_NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
// A function that is called again sooner than this does the work of a frame, and keeps nothing.
const RESTART_FRAMES = 30;
const topScopes = new Map();
const closures = new Map();
const gameGlobals = new Set();
let hasUnopenedClosures = false;

function declare({ globals, fields, classes, isCut }) {
  for (const name of globals) gameGlobals.add(name);
  declareClasses(classes, fields);
  hasUnopenedClosures ||= isCut;
}

// These three answer whether their breakpoint is spent.
function openScope(id, readers) {
  topScopes.set(id, readers);
  return false;
}

// A second call takes the place of the first where it starts the game anew. Otherwise the variables were only one call's.
function enterClosure(id, readers, keepsState) {
  const last = closures.get(id);
  const isKept = !last || (keepsState && last.readers && drawing.frame - last.frame >= RESTART_FRAMES);
  closures.set(id, { readers: isKept ? readers : null, frame: drawing.frame });
  return !isKept;
}

function leaveClosure(id, readers) {
  const closure = closures.get(id);
  if (closure?.readers) closure.readers = readers;
  return !closure?.readers;
}

function hookedState() {
  const hooks = [() => window.__GAME__, () => window.__GAME_STATE__, stateAsText, () => window.gameState?.()];
  const states = hooks.map((hook) => unwrapped(quietly(hook))).filter(isObject);
  return new Map(states.flatMap((state) => Object.keys(state).map((key) => [key, propertyOf(state, key)])));
}

// Each as a `key` that it keeps, its `name` and its `value`. A hook's name hides a script's, and that a closure's.
// Only top-level variables share a name, as two modules' may. With `wanted`, only those of such names.
function namedValues(wanted) {
  const found = [];
  const taken = new Set([SCREEN]);
  function add(scopes) {
    const first = found.length;
    for (const [id, readers] of scopes) {
      for (const [name, read] of readers) {
        const value = taken.has(name) || (wanted && !wanted.has(name)) ? undefined : contentOf(unwrapped(quietly(read)));
        if (value !== undefined) found.push({ key: `${id} ${name}`, name, value });
      }
    }
    for (const { name } of found.slice(first)) if (name !== "this") taken.add(name);
  }
  const readersOf = (pairs) => [...pairs].map(([name, value]) => [name, () => value]);
  add([["hook", readersOf(hookedState())]]);
  add(topScopes);
  add([["window", readersOf([...(wanted ?? gameGlobals)].map((name) => [name, storedIn(window, name)]))]]);
  for (const [id, { readers }] of closures) if (readers) add([[id, readers]]);
  for (const stage of liveStages()) add([["stage", readersOf(Object.entries(quietly(() => stage.named?.()) ?? {}))]]);
  // A variable that is declared and undefined is null, so that `not playing` holds on a title screen. It hides no other.
  const orNull = ([name, read]) => [name, () => read() ?? null];
  if (wanted) add([...topScopes].map(([id, readers]) => [id, readers.filter(([name]) => wanted.has(name)).map(orNull)]));
  return found;
}

// A game that is held by nothing else, as after a bare `new Game()`, has often bound its methods for these.
const boundListeners = new Map();
wrap(EventTarget.prototype, "addEventListener", function ([, listener]) {
  const isForGood = [window, document].includes(this ?? window) || this instanceof HTMLCanvasElement;
  if (isForGood && boundObjects.has(listener)) boundListeners.set(listener, true);
});
wrap(EventTarget.prototype, "removeEventListener", ([, listener]) => boundListeners.delete(listener));

const heldCallbacks = () => [...frameCallbacks.values(), ...[...timers.values()].map(({ run }) => run), ...boundListeners.keys()];
