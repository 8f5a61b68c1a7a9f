// Records what has changed of the game's variables, as docs/PROTOCOL.md says. variables.py names the holders.
//
// A reading has, by each holder's key, its `roots` and its `values` by path.

// The more values a reading has to go through, the longer the gap to the next.
const GAPS_IN_FRAMES = [30, 60, 120];
const VALUES_A_FRAME = 12;
const MAX_HOLDERS_OF_A_KIND = 16;
const MAX_RECORDED_VALUES = 3000;
// What the record may take at first, and for each frame: 0.9 MB in five minutes.
const FIRST_BYTES = 180000;
const BYTES_A_FRAME = 40;
const BYTES_A_VALUE = 6;
// The allowance after names are left out, so that one burst of change does not cost the rest their place.
const GRACE_BYTES = 24000;
const MAX_NOTED_ERRORS = 50;
const WHOLE_GAME = "*";
const REASONS = {
  large: `only what lies within ${RECORD_BOUNDS.depth} steps is recorded, with ${RECORD_BOUNDS.items} items of a list and ${RECORD_BOUNDS.values} values in all`,
  huge: `only ${ASKED_BOUNDS.values} values within it are read`,
  many: `only ${MAX_HOLDERS_OF_A_KIND} of its kind are recorded at a time`,
  full: `only ${MAX_RECORDED_VALUES} values are recorded at a time`,
  busy: "it changes too often",
  unsearched: `the search for objects ends after ${MAX_SEARCHED_VALUES} values`,
  unopened: "a script has too many closures to read them all",
};
const told = new Map();
const toldLeftOut = new Set();
const bytesByName = new Map();
const tooBusy = new Set();
const notedErrors = new Set();
const triggered = new Set();
const watchedRoots = new Set(options.watched.map(({ root }) => root));
let lastWatched = new Map();
let lastSurvey = null;
let bytesLeft = FIRST_BYTES;
let [gapInFrames] = GAPS_IN_FRAMES;
let hasNewError = false;
let isFirstChange = true;

// A hook may read the clock or throw dice, and play must go on as if it had not been called.
function undisturbed(read) {
  const before = [dice, draws.count, now, readings];
  try {
    return read();
  } finally {
    [dice, draws.count, now, readings] = before;
  }
}

function once(make) {
  let made;
  return () => (made ??= make());
}

const fullName = (root, path) => (!path || path.startsWith("[") ? root + path : `${root}.${path}`);

// A bare root asks only which objects of that class there are. Each name has its `text`, its `root` and its `keys`.
function readNames(names, survey, leftOut) {
  const reading = new Map();
  for (const { key, roots, value } of names.length ? holdersOf(survey, new Set(names.map(({ root }) => root))) : []) {
    const values = new Map();
    reading.set(key, { roots, values });
    for (const { text, root, keys } of names) {
      const isAsked = roots.includes(root) && (keys.length || !key.startsWith("#"));
      if (isAsked && readAsked(value, keys, values, survey)) leftOut[text] = REASONS.huge;
    }
  }
  return reading;
}

function readAll(survey, leftOut) {
  const reading = new Map();
  const counts = new Map();
  let room = MAX_RECORDED_VALUES;
  // One of each kind comes before a second of any, and those that are in the record stay there.
  const holders = holdersOf(survey).filter(({ roots }) => !tooBusy.has(roots[0]));
  for (const holder of holders.toSorted((a, b) => told.has(b.key) - told.has(a.key))) {
    counts.set(holder.roots[0], (holder.turn = (counts.get(holder.roots[0]) ?? 0) + 1));
  }
  for (const { key, roots, value, turn } of holders.toSorted((a, b) => a.turn - b.turn)) {
    if (turn > MAX_HOLDERS_OF_A_KIND || room <= 0) {
      leftOut[roots[0]] = room <= 0 ? REASONS.full : REASONS.many;
      continue;
    }
    const values = new Map();
    if (readWithin(value, "", values, survey, false)) leftOut[roots[0]] ??= REASONS.large;
    for (const path of tooBusy.size ? values.keys() : []) if (tooBusy.has(fullName(roots[0], path))) values.delete(path);
    room -= values.size;
    if (values.size || key.startsWith("#") || told.has(key)) reading.set(key, { roots, values });
  }
  if (survey().isCut || hasUnopenedClosures) leftOut[WHOLE_GAME] = survey().isCut ? REASONS.unsearched : REASONS.unopened;
  return reading;
}

// Brings `known` up to a reading, and returns that as an event's data. What `earlier` had and the reading lacks has gone.
function changeTo(reading, earlier, known) {
  const change = { gone: [], came: {}, unset: {}, set: {} };
  for (const key of earlier.keys()) if (!reading.has(key) && known.delete(key)) change.gone.push(key);
  for (const [key, { roots, values }] of reading) {
    if (!known.has(key)) {
      known.set(key, { roots, values: new Map() });
      change.came[key] = roots;
    }
    const held = known.get(key).values;
    for (const path of earlier.get(key)?.values.keys() ?? []) if (!values.has(path) && held.delete(path)) (change.unset[key] ??= []).push(path);
    for (const [path, value] of values) {
      if (held.get(path) === value) continue;
      held.set(path, value);
      (change.set[key] ??= Object.create(null))[path] = value;
    }
  }
  return change;
}

// Counts a change against the record's allowance. Once that is spent, the names that took half of it are left out.
function charge(change, leftOut) {
  function spend(name, bytes) {
    bytesByName.set(name, (bytesByName.get(name) ?? 0) + bytes);
    bytesLeft -= bytes;
  }
  bytesLeft = Math.min(FIRST_BYTES, bytesLeft + gapInFrames * BYTES_A_FRAME);
  for (const [key, values] of Object.entries(change.set)) {
    const root = told.get(key).roots[0];
    for (const [path, value] of Object.entries(values)) {
      if (lastWatched.get(key)?.values.has(path)) continue;
      spend(key in change.came ? root : fullName(root, path), BYTES_A_VALUE + path.length + String(value).length);
    }
  }
  if (bytesLeft >= 0) return;
  let toSave = bytesByName.values().reduce((sum, bytes) => sum + bytes) / 2;
  for (const [name, bytes] of [...bytesByName].sort(([, a], [, b]) => b - a)) {
    if (toSave <= 0) break;
    toSave -= bytes;
    tooBusy.add(name);
    leftOut[name] = REASONS.busy;
  }
  bytesByName.clear();
  bytesLeft = GRACE_BYTES;
}

// A whole search at every frame would cost more than the game does.
function surveyForTheRecord() {
  if (lastSurvey) return { ...surveyObjects({ skips: lastSurvey.isBarren }), earlier: lastSurvey.instances };
  const survey = surveyObjects({ isForTheRecord: true });
  if (watchedRoots.size) lastSurvey = { instances: survey.instances, isBarren: barrenIn(survey, watchedRoots) };
  return survey;
}

// The frame after a new error is read too, so that its finding shows what led to it.
function noteError(message) {
  if (notedErrors.has(message) || notedErrors.size >= MAX_NOTED_ERRORS) return;
  notedErrors.add(message);
  hasNewError = true;
}

// What has changed by the start of a frame, or null.
function variablesAt(frame) {
  const readsAll = options.recordsVariables && (isFirstChange || hasNewError || frame % gapInFrames === 0);
  hasNewError = false;
  if (!readsAll && !options.watched.length) return null;
  return undisturbed(() => {
    if (frame % GAPS_IN_FRAMES[0] === 0) lastSurvey = null;
    const [survey, leftOut] = [once(surveyForTheRecord), Object.create(null)];
    const watched = readNames(options.watched, survey, leftOut);
    const reading = readsAll ? readAll(survey, leftOut) : watched;
    for (const [key, { roots, values }] of readsAll ? watched : []) reading.set(key, { roots, values: new Map([...(reading.get(key)?.values ?? []), ...values]) });
    const change = changeTo(reading, readsAll ? told : lastWatched, told);
    lastWatched = watched;
    if (readsAll) {
      charge(change, leftOut);
      const work = reading.values().reduce((sum, { values }) => sum + values.size, survey().work);
      gapInFrames = GAPS_IN_FRAMES.find((frames) => work <= frames * VALUES_A_FRAME) ?? GAPS_IN_FRAMES.at(-1);
    }
    const news = Object.entries(leftOut).filter(([name, why]) => !toldLeftOut.has(name + why) && toldLeftOut.add(name + why));
    const isFirst = isFirstChange;
    isFirstChange = false;
    const hasNews = isFirst || news.length || Object.values(change).some((part) => Object.keys(part).length);
    return hasNews ? { ...change, left_out: Object.fromEntries(news), is_first: isFirst } : null;
  });
}

// Answers a request, which leaves no trace in the record.
function readVariables(names) {
  return undisturbed(() => {
    const [survey, leftOut] = [once(surveyObjects), Object.create(null)];
    const reading = names.length ? readNames(names, survey, leftOut) : readAll(survey, leftOut);
    return JSON.stringify({ ...changeTo(reading, new Map(), new Map()), left_out: leftOut });
  });
}

// Is a breakpoint's condition, so it answers that the breakpoint is not spent.
function trigger(words) {
  triggered.add(words);
  return false;
}

// The same, if the method was called on an object of that class, or on that variable.
function triggerOn(words, owner, readThis) {
  const object = unwrapped(quietly(readThis));
  if (!isObject(object) || triggered.has(words)) return false;
  const isHeld = ({ value }) => value === object || value === prototypeOf(object);
  const isOwner = rootsOf(object, new Map()).includes(owner) || undisturbed(() => namedValues(new Set([owner]))).some(isHeld);
  return isOwner && trigger(words);
}

function takeTriggers() {
  const words = [...triggered];
  triggered.clear();
  return words;
}
