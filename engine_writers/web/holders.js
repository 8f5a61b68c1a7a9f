// Finds the holders of variables: the named values, and the objects of the game's own classes that can be reached from them.

const MAX_SEARCHED_VALUES = 20000;
const MAX_SEARCHED_ITEMS = 2000;
// How the frameworks link a parent to what it shows.
const TREE_LINKS = ["children", "list"];
const AXES = ["x", "y", "z", "w"];
const objectKeys = new WeakMap();
let keyedObjects = 0;

// By each object that is reached, how many steps away it is and the key that led to it.
function searchObjects(named) {
  const reached = new Map();
  function reach(value, key, depth) {
    if (!isObject(value)) return;
    const object = typeof value === "function" && boundObjects.has(value) ? unwrapped(boundObjects.get(value)) : value;
    if (object !== window && !reached.has(object)) reached.set(object, { key, depth });
  }
  for (const { name, value } of named) reach(value, name, 0);
  for (const stage of liveStages()) for (const object of quietly(() => (stage.scenes ?? stage.roots)(), [])) reach(object, "", 0);
  for (const callback of heldCallbacks()) if (boundObjects.has(callback)) reach(callback, "", 0);
  let searched = 0;
  for (const [object, { key, depth }] of reached) {
    if (searched > MAX_SEARCHED_VALUES) return { reached, isCut: true };
    const { shape, isForeign } = lineageOf(object);
    const holdsPlainValues = shape === "numbers" || (shape === "list" && ["number", "string", "boolean"].includes(typeof storedIn(object, 0)));
    const entries = holdsPlainValues ? [] : entriesOf(object, MAX_SEARCHED_ITEMS);
    searched += 1 + entries.length;
    for (const [within, value] of entries) reach(value, within, depth + 1);
    if (typeof object === "function") {
      if (gameClassName(object)) reach(storedIn(object, "prototype"), key, depth + 1);
    } else if (isForeign && shape === "fields") for (const link of TREE_LINKS) reach(storedIn(object, link), "", depth + 1);
  }
  return { reached, isCut: false };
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
function surveyObjects() {
  const { reached, isCut } = searchObjects(namedValues());
  const instances = new Map();
  for (const [value, { depth }] of reached) {
    const roots = rootsOf(value, reached);
    if (roots.length) instances.set(value, { key: keyOf(value), roots, value, depth });
  }
  return { instances, isCut };
}

const isValue = (value) => typeof value !== "function" || entriesOf(value, MAX_SEARCHED_ITEMS).some(([, held]) => typeof held !== "function");

// Each holder as its `key`, its `roots` and its `value`. With `wanted`, only those that answer to such roots.
// `survey` gives what surveyObjects does, which takes long, and is not needed for a variable's name.
function holdersOf(survey, wanted) {
  const named = namedValues(wanted).filter(({ name }) => ROOT_NAME.test(name) && name !== "this");
  const holders = named.filter(({ value }) => isValue(value)).map(({ key, name, value }) => ({ key, roots: [name], value }));
  if (!wanted || wanted.has(SCREEN)) holders.push({ key: SCREEN, roots: [SCREEN], value: screenNumbers() });
  const mayBeAClass = (root) => root !== SCREEN && !named.some(({ name, value }) => name === root && !isObject(value));
  if (wanted && ![...wanted].some(mayBeAClass)) return holders;
  const instances = [...survey().instances.values()].filter(({ roots }) => !wanted || roots.some((root) => wanted.has(root)));
  // A class's statics, or an object that serves as a prototype, must not pass for one more of its kind.
  const kinds = new Set(instances.flatMap(({ roots }) => roots));
  const isPrototype = ({ roots, value }) => kinds.has(roots[0]) && instances.some((instance) => instance.value === value || prototypeOf(instance.value) === value);
  return [...holders.filter((holder) => !isPrototype(holder)), ...instances];
}
