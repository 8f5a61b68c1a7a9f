// Looks into the game's objects without running any of its code: no getter is called, and no trap of a proxy.

const MAX_GETTER_HOPS = 6;
// A getter that only hands out a field, as PixiJS's `x` does.
const PLAIN_GETTER = /^[^{]*\(\)\s*\{\s*return this((?:\.[\w$]+)+|\.#[\w$]+)\s*;?\s*\}$/;
const proxyTargets = new WeakMap();
const boundObjects = new WeakMap();
const gameClasses = new Map();
const gameFields = new Set();
let lineages = new WeakMap();

const isObject = (value) => (typeof value === "object" && value !== null) || typeof value === "function";
const sourceOf = (code) => Function.prototype.toString.call(code);

const realRevocable = Proxy.revocable;
Proxy.revocable = (target, handler) => {
  const made = realRevocable(target, handler);
  proxyTargets.set(made.proxy, target);
  return made;
};
window.Proxy = new Proxy(Proxy, {
  construct(real, args) {
    const proxy = new real(...args);
    proxyTargets.set(proxy, args[0]);
    return proxy;
  },
});

function unwrapped(value) {
  while (isObject(value) && proxyTargets.has(value)) value = proxyTargets.get(value);
  return value;
}

const prototypeOf = (object) => unwrapped(Object.getPrototypeOf(object));

function descriptorOf(object, key) {
  try {
    return Object.getOwnPropertyDescriptor(object, key);
  } catch {
    return undefined; // A module's namespace throws for what is not set yet.
  }
}

const storedIn = (object, key) => unwrapped(descriptorOf(object, key)?.value);

const plainGetters = new WeakMap();
function fieldsReadBy(getter) {
  if (!plainGetters.has(getter)) plainGetters.set(getter, PLAIN_GETTER.exec(sourceOf(getter))?.[1].slice(1).split("."));
  return plainGetters.get(getter);
}

// A property, inherited or not. Undefined where only running the game's code would give it.
function propertyOf(object, key, hops = 0) {
  for (let owner = object; isObject(owner) && hops < MAX_GETTER_HOPS; owner = prototypeOf(owner)) {
    const descriptor = descriptorOf(owner, key);
    if (!descriptor) continue;
    if (!descriptor.get) return unwrapped(descriptor.value);
    const fields = fieldsReadBy(descriptor.get);
    if (fields?.[0].startsWith("#")) return unwrapped(quietly(() => descriptor.get.call(object)));
    return fields?.reduce((within, field) => propertyOf(within, field, hops + 1), object);
  }
}

function declareClasses(classes, fields) {
  for (const [key, name] of Object.entries(classes)) gameClasses.set(key, name);
  for (const field of fields) gameFields.add(field);
  lineages = new WeakMap();
}

const builtName = (code) => nameOf(storedIn(code, "name")) ?? "";
const classKeys = new WeakMap();

function gameClassName(code) {
  if (!classKeys.has(code)) classKeys.set(code, `${builtName(code)} ${sourceOf(code).length}`);
  return gameClasses.get(classKeys.get(code));
}

const SHAPES = new Map([[Array.prototype, "list"], [Object.getPrototypeOf(Int8Array.prototype), "numbers"], [Set.prototype, "set"], [Map.prototype, "map"], [EventTarget.prototype, "browser"]]);
const PLAIN = { classes: [], shape: "fields", isForeign: false, kind: "", isClassless: false };

// What a prototype makes of an object: its `shape` and `kind`, the game's `classes` among its ancestors, and whether
// others are a library's. It `isClassless` if it was made by Object.create or an old-style constructor.
function lineageFrom(prototype) {
  if (prototype === null || prototype === Object.prototype) return PLAIN;
  if (lineages.has(prototype)) return lineages.get(prototype);
  const above = lineageFrom(prototypeOf(prototype));
  const maker = storedIn(prototype, "constructor");
  const name = typeof maker === "function" && gameClassName(maker);
  let lineage = { ...above, isClassless: true };
  if (name) lineage = { ...above, classes: [name, ...above.classes], kind: name, isClassless: false };
  else if (typeof maker === "function") {
    const shape = SHAPES.get(prototype) ?? above.shape;
    lineage = { classes: above.classes, shape, isForeign: true, kind: builtName(maker), isClassless: false };
  }
  lineages.set(prototype, lineage);
  return lineage;
}

const lineageOf = (object) => lineageFrom(prototypeOf(object));
const typedLength = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Int8Array.prototype), "length").get;

// Of a list, a set or a map. Undefined for anything else.
function sizeOf(object) {
  const { shape } = lineageOf(object);
  if (shape === "list") return storedIn(object, "length");
  if (shape === "numbers") return quietly(() => typedLength.call(object));
  if (shape === "set" || shape === "map") return quietly(() => Reflect.get((shape === "set" ? Set : Map).prototype, "size", object));
}

// The keys of an object that are the game's. Of a framework's object, those are the ones that the game's code assigns to.
function gameKeysOf(object) {
  if (typeof object === "function") return gameClassName(object) ? Object.keys(object) : [];
  const { isForeign, shape, classes } = lineageOf(object);
  if (!isForeign) return Object.keys(object);
  if (shape === "browser" && !classes.length) return [];
  const assigned = Object.keys(object).filter((key) => gameFields.has(key));
  for (const stage of stages.values()) {
    const keys = quietly(() => stage.gameKeys?.(object, assigned));
    if (keys) return [...new Set(keys)];
  }
  return assigned;
}

// Phaser keeps an object's data, and the registry, in a manager.
const contentOf = (value) => (isObject(value) && Object.hasOwn(value, "_frozen") && storedIn(value, "list")) || value;
const asKey = (key) => (key[0] <= "9" && /^(0|[1-9]\d{0,14})$/.test(key) ? Number(key) : key);

// Up to `most` pairs of a key and a value. A hole in a list is null.
function entriesOf(object, most) {
  const { shape } = lineageOf(object);
  const size = sizeOf(object);
  let entries = [];
  if (size === undefined) entries = (quietly(() => gameKeysOf(object)) ?? []).slice(0, most).map((key) => [asKey(key), storedIn(object, key)]);
  else if (shape === "map") entries = Map.prototype.entries.call(object).take(most).toArray();
  else if (shape === "set") entries = Set.prototype.values.call(object).take(most).toArray().map((value, index) => [index, value]);
  else for (let index = 0; index < Math.min(size, most); index++) entries.push([index, storedIn(object, index) ?? null]);
  for (const entry of entries) entry[1] = contentOf(unwrapped(entry[1]));
  return entries;
}

// One step of a name.
function childOf(object, key) {
  const { shape } = lineageOf(object);
  if (shape === "map") return contentOf(unwrapped(quietly(() => Map.prototype.get.call(object, key))));
  if (shape === "set") return Number.isInteger(key) && key >= 0 ? entriesOf(object, key + 1)[key]?.[1] : undefined;
  if (shape !== "list" || !Number.isInteger(key)) return contentOf(propertyOf(object, key));
  const index = key < 0 ? sizeOf(object) + key : key;
  return index >= 0 && index < sizeOf(object) ? contentOf(propertyOf(object, index) ?? null) : undefined;
}
