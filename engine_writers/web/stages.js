// Finds the object trees of the frameworks in a page, however they are bundled, and reads them all in one shape.
//
// A stage has a `canvas`, its own `size()`, and its `roots()` in drawing order. Of an object it tells the `children`
// that are shown, its `kind`, `text` and `box`, how it `listens` to the pointer, and the `hints` that it is the player.
// For the variables it may have `scenes()`, shown or not, and `named()` values. Of any object it may tell the `gameKeys`
// that hold the game's data, given those that the game's code assigns to, and a `holderName`. The `textName` is what the game calls a text.
// For comparing builds it tells an object's `facts`, with the framework's class as `kind`, or null if it draws nothing.

const MAX_OBJECTS = 5000;
const PLAYER_NAME = /player|hero|character|avatar/i;
const stages = new Map();
const finders = [];

// A game that breaks what its framework promises must not break the writer.
function quietly(read, otherwise) {
  try {
    return read();
  } catch {
    return otherwise;
  }
}

// Phaser's game and PixiJS's input system each bind their own methods as they start.
const realBind = Function.prototype.bind;
// oxlint-disable-next-line no-extend-native -- nothing else shows an object that a module keeps to itself.
Function.prototype.bind = function bind(...args) {
  const bound = Reflect.apply(realBind, this, args);
  if (args[0] && typeof args[0] === "object") {
    boundObjects.set(bound, args[0]);
    for (const find of finders) quietly(() => find(args[0]));
  }
  return bound;
};

const liveStages = () => [...stages.values()].filter((stage) => quietly(() => stage.canvas().isConnected, false));

// Each as its stage, itself and its path, from the back to the front.
function stageObjects() {
  const found = [];
  function visit(stage, objects, parentPath) {
    const twins = new Map();
    for (const object of objects) {
      if (found.length >= MAX_OBJECTS) return;
      const kind = String(quietly(() => stage.kind(object), "") || "object").replaceAll("/", " ").slice(-60);
      twins.set(kind, (twins.get(kind) ?? 0) + 1);
      const path = `${parentPath}/${kind}${twins.get(kind) > 1 ? twins.get(kind) : ""}`;
      found.push({ stage, object, path, kind });
      visit(stage, quietly(() => stage.children(object), []), path);
    }
  }
  for (const stage of liveStages()) visit(stage, quietly(stage.roots, []), "canvas");
  return found;
}

const boxAround = (points) => {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  return { x: Math.min(...xs), y: Math.min(...ys), width: Math.max(...xs) - Math.min(...xs), height: Math.max(...ys) - Math.min(...ys) };
};

// The corners around a hit area, which is a polygon, a circle, an ellipse or a rectangle.
function cornersOf(shape) {
  const points = typeof shape.points?.[0] === "number" ? shape.points.flatMap((x, i, all) => (i % 2 ? [] : [{ x, y: all[i + 1] }])) : shape.points;
  if (points) return points;
  const [across, down] = [shape.radius ?? shape.halfWidth, shape.radius ?? shape.halfHeight];
  const isRound = shape.width === undefined || shape.diameter !== undefined;
  const [x, y, width, height] = isRound ? [shape.x - across, shape.y - down, 2 * across, 2 * down] : [shape.x, shape.y, shape.width, shape.height];
  return [{ x, y }, { x: x + width, y }, { x, y: y + height }, { x: x + width, y: y + height }];
}

// As x, y, width and height in the page, cut to what is in view.
function rectOf({ stage, object }) {
  const [box, size, canvas] = [stage.box(object), stage.size(), stage.canvas().getBoundingClientRect()];
  const span = (from, length, whole, start, shown, most) => [from, from + length].map((at) => Math.min(most, Math.max(0, start + shown * Math.min(1, Math.max(0, at / whole)))));
  const [left, right] = span(box.x, box.width, size.width, canvas.left, canvas.width, innerWidth);
  const [top, bottom] = span(box.y, box.height, size.height, canvas.top, canvas.height, innerHeight);
  return right - left > 1 && bottom - top > 1 ? [left, top, right - left, bottom - top].map(Math.round) : null;
}

// Between two scenes there is a frame with none.
let lastScene;
const stageScene = () => (lastScene = liveStages().map((stage) => quietly(() => stage.scene?.())).find(Boolean) ?? lastScene);
