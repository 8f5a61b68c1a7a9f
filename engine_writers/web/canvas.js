// The buttons, texts and bodies that the frameworks draw on a canvas.

const BUTTON_NAME = /btn|button/i;
const MOST_BUTTONS_ALIKE = 8; // More, with no words on them, are the pieces of a board.
const LARGEST_BUTTON = 0.25; // Of the window.
const MAX_BODIES = 8;
const MAX_OTHER_BODIES = 200;
const LOOK_AGAIN_FRAMES = 15;

const middleOf = ([x, y, width, height]) => [Math.round(x + width / 2), Math.round(y + height / 2)];
const holds = ([x, y, width, height], [px, py]) => px >= x && px <= x + width && py >= y && py <= y + height;

// What is in view and has words or listens, from the back to the front.
function drawnThings() {
  const things = [];
  for (const found of stageObjects()) {
    const text = quietly(() => found.stage.text(found.object), "");
    const thing = { ...found, text: typeof text === "string" ? text.trim() : "", listens: quietly(() => found.stage.listens(found.object), "") };
    thing.rect = (thing.text || thing.listens) && quietly(() => rectOf(found), null);
    if (thing.rect) things.push(thing);
  }
  return things;
}

function drawnListeners() {
  const things = drawnThings();
  const [words, listeners] = [things.filter(({ text }) => text), things.filter(({ listens }) => listens)];
  const alike = Map.groupBy(listeners, ({ kind }) => kind);
  return listeners.map((thing) => {
    const caption = thing.text || words.findLast(({ rect, stage }) => stage === thing.stage && holds(thing.rect, middleOf(rect)))?.text;
    const isSmall = thing.rect[2] * thing.rect[3] < LARGEST_BUTTON * innerWidth * innerHeight;
    const isOneOfFew = alike.get(thing.kind).length <= MOST_BUTTONS_ALIKE;
    const isButton = thing.listens === "click" && isSmall && Boolean(caption || isOneOfFew || BUTTON_NAME.test(thing.kind));
    return { ...thing, isButton, label: (caption || thing.kind).slice(0, 200) };
  });
}

const asButton = ({ path, label, rect }) => ({ path, label, point: middleOf(rect) });
const isUncovered = ({ stage, rect }) => document.elementFromPoint(...middleOf(rect)) === stage.canvas();
const drawnButtons = () => drawnListeners().filter((thing) => thing.isButton && isUncovered(thing)).map(asButton);
const drawnTargets = () => drawnListeners().filter((thing) => !thing.isButton).map(({ path, kind, rect }) => ({ path, kind, rect, role: "card" }));
const drawnTexts = () => drawnThings().filter(({ text }) => text).map(({ path, text }) => [path, text, false]);

// A framework can hand a click to any of a scene's listeners, so none is ever known to be unwired.
function drawnAim(point) {
  const canvas = document.elementFromPoint(...point);
  const under = drawnListeners().filter(({ stage, rect }) => stage.canvas() === canvas && holds(rect, point));
  const button = under.findLast(({ isButton }) => isButton);
  const isCovered = button && !`${under.at(-1).path}/`.startsWith(`${button.path}/`);
  return button ? { ...asButton(button), wired: true, taken_by: "", behind_dialog: isCovered } : null;
}

// Those that may be the player, the likeliest first.
function drawnBodies() {
  const all = stageObjects().map((found) => ({ ...found, hints: quietly(() => found.stage.hints(found.object).filter(Boolean), []) }));
  const hinted = all.filter(({ hints }) => hints.length).sort((a, b) => b.hints.includes("named") - a.hints.includes("named"));
  const bodies = hinted.length ? hinted : all.filter(({ stage, object }) => quietly(() => stage.moves(object), false));
  return bodies.slice(0, MAX_BODIES).map((found) => ({ ...found, ...placeOf(quietly(() => found.stage.place(found.object))) })).filter(({ pos }) => pos);
}

let followed = null;
function drawnPlace(path, mayLook) {
  const isThere = followed?.path === path && quietly(() => followed.stage.isThere(followed.object), false);
  if (!isThere) followed = mayLook || drawing.frame % LOOK_AGAIN_FRAMES === 0 ? stageObjects().find((found) => found.path === path) : null;
  return placeOf(followed && quietly(() => followed.stage.isThere(followed.object) && followed.stage.place(followed.object)));
}

// Pick-ups and enemies, to walk up to.
function otherBodies() {
  const others = stageObjects().filter(({ stage, object }) => followed && object !== followed.object && quietly(() => stage.moves(object), false));
  const placed = others.slice(0, MAX_OTHER_BODIES).map(({ stage, object, path, kind }) => [path, kind, placeOf(quietly(() => stage.place(object))).pos]);
  return placed.filter(([, , pos]) => pos);
}
