// Reads a holder's variables, each under its path.

const SIZE = "size()";
const SITE = location.origin;
const LONGEST_TEXT = 200;
// Of one holder: how many steps deep, how many items of a list or a dictionary, and how many values in all.
const RECORD_BOUNDS = { depth: 4, items: 16, values: 150 };
const ASKED_BOUNDS = { depth: 12, items: 5000, values: 10000 };
const MAX_FIELDS = 200;

// As names.py spells it.
function pathWithin(path, key) {
  if (typeof key === "number" || !/^[A-Za-z_]\w*$/.test(key)) return `${path}[${JSON.stringify(typeof key === "number" ? key : key.toWellFormed())}]`;
  return path ? `${path}.${key}` : key;
}

const sizePath = (path) => (path ? `${path}.${SIZE}` : SIZE);

// Undefined for what is no number, text, flag or null.
function scalarOf(value) {
  if (typeof value === "bigint") return scalarOf(Number(value));
  if (typeof value === "number") return Number.isFinite(value) ? value : String(value);
  // The backslash tells it from the number.
  if (typeof value === "string" && /^\\*(NaN|-?Infinity)$/.test(value)) return `\\${value}`;
  // A folder is served on another port in each run.
  if (typeof value === "string") return value.replaceAll(SITE, "").slice(0, LONGEST_TEXT).toWellFormed();
  return value === null || typeof value === "boolean" ? value : undefined;
}

// Puts a value and all within it into `values`, the nearest first. Returns whether the bounds cut something off.
// A holder within it is only named, unless it is asked for and is further from the game's variables than what holds it.
// So is an object that was met nearer the start, which ends every cycle. One that fills several cells of a board is read in each.
function readWithin(start, startPath, values, survey, isAsked) {
  const bounds = isAsked ? ASKED_BOUNDS : RECORD_BOUNDS;
  const queue = [{ value: start, path: startPath, depth: 0, holder: null }];
  const depthsMet = new Map();
  let isCut = false;
  for (const { value, path, depth, holder } of queue) {
    if (!isObject(value)) {
      if (scalarOf(value) !== undefined) values.set(path, scalarOf(value));
      continue;
    }
    const { kind, isClassless } = lineageOf(value);
    const size = sizeOf(value);
    const instance = size === undefined && (kind || isClassless) ? (survey().instances.get(value) ?? survey().earlier?.get(value)) : undefined;
    if (size !== undefined) values.set(sizePath(path), size);
    else if (typeof value !== "function" && (instance || kind) && path) values.set(path, `<${instance?.roots[0] ?? nameOf(storedIn(value, "type"), kind)}>`);
    const isAnothers = instance && depth > 0 && !(isAsked && instance.depth > (holder?.depth ?? -1));
    if (isAnothers || value === window) continue;
    if (depthsMet.has(value) && (!isAsked || depthsMet.get(value) < depth)) {
      if (isAsked && !values.has(path)) values.set(path, `<${kind || "Object"}>`);
      continue;
    }
    depthsMet.set(value, depth);
    const most = size === undefined ? Math.max(MAX_FIELDS, bounds.items) : bounds.items;
    const entries = entriesOf(value, most).filter(([key, held]) => typeof held !== "function" && (typeof key === "string" || Number.isInteger(key)));
    if (isAsked && size === undefined && !kind && !instance) values.set(sizePath(path), entries.length);
    const room = depth < bounds.depth ? Math.max(0, bounds.values - queue.length) : 0;
    isCut ||= entries.length > room || size > most;
    for (const [key, held] of entries.slice(0, room)) queue.push({ value: held, path: pathWithin(path, key), depth: depth + 1, holder: instance ?? holder });
  }
  return isCut;
}

// Follows a name's keys from its holder, to any depth. `length` and `size` are the protocol's `size()`.
function readAsked(start, keys, values, survey) {
  let [value, path] = [start, ""];
  for (const key of keys) {
    if (typeof value === "string" && [SIZE, "length"].includes(key)) values.set(sizePath(path), value.length);
    if (!isObject(value)) return false;
    if (key === SIZE || (["length", "size"].includes(key) && sizeOf(value) !== undefined)) {
      values.set(sizePath(path), sizeOf(value) ?? entriesOf(value, Infinity).length);
      return false;
    }
    [value, path] = [childOf(value, key), pathWithin(path, key)];
  }
  return readWithin(value, path, values, survey, true);
}
