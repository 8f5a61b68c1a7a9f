// Finds the holders of variables: the named values, and the objects of the game's own classes that can be reached from them.

const MAX_SEARCHED_VALUES = 20000;
// Between two whole searches, what lies deeper is searched only if it is new or has led to a watched object.
const QUICK_DEPTH = 3;
const PLAIN_TYPES = ["number", "string", "boolean"];
// How the frameworks link a parent to what it shows.
const TREE_LINKS = ["children", "list"];
const AXES = ["x", "y", "z", "w"];
const objectKeys = new WeakMap();
const heldElsewhere = new WeakSet();
let keyedObjects = 0;

// Adds all that a value leads to. Each object is noted with the `parent` and `key` that led to it, and its `depth`.
function searchFrom(starts, search) {
  const queue = [];
  function reach(value, key, parent, depth) {
    if (!isObject(value)) return;
    const object = typeof value === "function" && boundObjects.has(value) ? unwrapped(boundObjects.get(value)) : value;
    if (object === window || search.reached.has(object) || search.skips?.(object)) return;
    search.reached.set(object, { key, parent, depth });
    queue.push(object);
  }
  for (const [key, value] of starts) reach(value, key, null, 0);
  for (const object of queue) {
    if (search.room <= 0) return;
    const { key, depth } = search.reached.get(object);
    const { shape, isForeign } = lineageOf(object);
    const holdsPlainValues = shape === "numbers" || (shape === "list" && PLAIN_TYPES.includes(typeof storedIn(object, 0)));
    const entries = holdsPlainValues ? [] : entriesOf(object, MAX_SEARCHED_VALUES);
    search.room -= 1 + entries.length;
    if (typeof object === "function") entries.push([key, gameClassName(object) && storedIn(object, "prototype")]);
    else if (isForeign && shape === "fields") entries.push(...TREE_LINKS.map((link) => ["", storedIn(object, link)]));
    for (const [within, value] of entries) reach(value, within, object, depth + 1);
  }
}

// The `this` of a closure is searched only if nothing else has held it. Otherwise a beaten boss would stay for good.
function searchObjects(skips, isForTheRecord) {
  const search = { reached: new Map(), room: MAX_SEARCHED_VALUES, skips };
  const { variables = [], selves = [] } = Object.groupBy(namedValues(), ({ name }) => (name === "this" ? "selves" : "variables"));
  const shown = liveStages().flatMap((stage) => quietly(stage.scenes ?? stage.roots, []));
  const bound = heldCallbacks().filter((callback) => boundObjects.has(callback));
  searchFrom([...variables.map(({ name, value }) => [name, value]), ...[...shown, ...bound].map((value) => ["", value])], search);
  for (const { value } of selves.filter((self) => isObject(self.value) && !heldElsewhere.has(self.value))) {
    const found = search.reached.get(value);
    if (!found) searchFrom([["", value]], search);
    else if (isForTheRecord && found.parent) heldElsewhere.add(value);
  }
  return search;
}

// The roots that an object answers to. None for a list, a vector or a library's own object.
function rootsOf(object, reached) {
  const { classes, isClassless, isForeign, shape } = lineageOf(object);
  if (typeof object === "function" || !["fields", "browser"].includes(shape) || Object.hasOwn(object, "constructor")) return [];
  if (!isForeign && !classes.length && !isClassless) return [];
  const given = isForeign ? [...stages.values()].map((stage) => quietly(() => stage.holderName?.(object))) : [];
  const roots = [isClassless && reached.get(prototypeOf(object))?.key, classes[0], ...given, ...classes];
  const words = roots.filter((root) => typeof root === "string" && ROOT_NAME.test(root) && root !== "this");
  const keys = words.length && !isForeign ? Object.keys(object) : [];
  return keys.length && keys.every((key) => AXES.includes(key)) ? [] : [...new Set(words)];
}

function keyOf(object) {
  if (!objectKeys.has(object)) objectKeys.set(object, `#${++keyedObjects}`);
  return objectKeys.get(object);
}

// The game's objects as they are now: `instances` has each one that is a holder, with its `depth` among all objects.
function surveyObjects({ skips, isForTheRecord } = {}) {
  const { reached, room } = searchObjects(skips, isForTheRecord);
  const instances = new Map();
  for (const [value, { depth }] of reached) {
    const roots = rootsOf(value, reached);
    if (roots.length) instances.set(value, { key: keyOf(value), roots, value, depth });
  }
  return { instances, reached, isCut: room <= 0, work: MAX_SEARCHED_VALUES - room };
}

// Tells which objects of a survey a quick search for those roots may skip.
function barrenIn({ instances, reached }, wanted) {
  const isItem = (object, { parent }) => parent && sizeOf(parent) !== undefined && sizeOf(object) === undefined;
  const barren = new WeakSet([...reached].filter(([object, place]) => place.depth > QUICK_DEPTH || (typeof object === "function" && !gameClassName(object)) || isItem(object, place)).map(([object]) => object));
  function keepWayTo(object) {
    for (let step = object; step; step = reached.get(step)?.parent) barren.delete(step);
  }
  for (const { value, roots } of instances.values()) if (roots.some((root) => wanted.has(root))) [value, prototypeOf(value)].forEach(keepWayTo);
  return (object) => barren.has(object);
}

const isValue = (value) => typeof value !== "function" || entriesOf(value, MAX_FIELDS).some(([, held]) => typeof held !== "function");
const hasMethods = (value) => isObject(value) && lineageOf(value) === PLAIN && entriesOf(value, MAX_FIELDS).some(([, held]) => typeof held === "function");
const mayMakeObjects = (value) => typeof value === "function" || hasMethods(value);

// Each holder as its `key`, its `roots` and its `value`. With `wanted`, only those that answer to such roots.
// `survey` gives what surveyObjects does, which takes long, and is not needed for a variable's name.
function holdersOf(survey, wanted) {
  const named = namedValues(wanted).filter(({ name }) => ROOT_NAME.test(name) && name !== "this");
  const holders = named.filter(({ value }) => isValue(value)).map(({ key, name, value }) => ({ key, roots: typeof value === "function" ? [name, "class"] : [name], value }));
  if (!wanted || wanted.has(SCREEN)) holders.push({ key: SCREEN, roots: [SCREEN], value: screenNumbers() });
  const mayBeAClass = (root) => root !== SCREEN && !named.some(({ name, value }) => name === root && !mayMakeObjects(value));
  if (wanted && ![...wanted].some(mayBeAClass)) return holders;
  const instances = [...survey().instances.values()].filter(({ roots }) => !wanted || roots.some((root) => wanted.has(root)));
  // A variable that is named like a class, and holds one of it or their prototype, must not pass for one more.
  const kinds = new Set(instances.flatMap(({ roots }) => roots));
  const isPrototype = ({ roots, value }) => kinds.has(roots[0]) && instances.some((instance) => instance.value === value || prototypeOf(instance.value) === value);
  return [...holders.filter((holder) => !isPrototype(holder)), ...instances];
}
