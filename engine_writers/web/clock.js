// Puts time under the writer's control. These files run as one function, before the page's own scripts.

const FRAME_MS = 1000 / 60;
const MAX_TIMERS_A_FRAME = 1000;
// After so many readings in one frame, each is a little later than the last, so that a loop with a time budget ends.
// In a timed run such a loop follows the machine's clock, so that it costs what it costs a player.
const STILL_READINGS = 100;
const READING_MS = 0.004;
const realNow = performance.now.bind(performance);
const realInterval = setInterval.bind(window);
const realAnimationFrame = requestAnimationFrame.bind(window);
const realPostTask = scheduler.postTask.bind(scheduler);
const RealDate = Date;
// A fixed date, since games seed their own generators from it.
const epoch = options.realTime ? RealDate.now() : RealDate.UTC(2026, 0, 1, 12);
const timers = new Map();
let frameCallbacks = new Map();
let now = 0;
let frameEnd = 0;
let readings = 0;
let realOffset = 0;
let frameStamp = 0;
let nextId = 1;

function addTimer(handler, delay, args, repeats) {
  // oxlint-disable-next-line no-eval -- old games pass code as text, and a timer runs it.
  const run = typeof handler === "function" ? handler : () => (0, eval)(String(handler));
  const every = Math.max(Number(delay) || 0, repeats ? 4 : 1);
  timers.set(nextId, { run, args, due: now + every, every: repeats ? every : 0 });
  return nextId++;
}

window.setTimeout = (handler, delay, ...args) => addTimer(handler, delay, args, false);
window.setInterval = (handler, delay, ...args) => addTimer(handler, delay, args, true);
window.requestIdleCallback = (handler) => addTimer(handler, 1, [{ didTimeout: false, timeRemaining: () => 5 }], false);
window.clearTimeout = window.clearInterval = window.cancelIdleCallback = (id) => void timers.delete(Number(id));
window.requestAnimationFrame = window.webkitRequestAnimationFrame = (callback) => {
  frameCallbacks.set(nextId, callback);
  return nextId++;
};
window.cancelAnimationFrame = window.webkitCancelAnimationFrame = (id) => void frameCallbacks.delete(id);

function readClock() {
  if (++readings === 1) realOffset = now - realNow();
  if (readings > STILL_READINGS) now = options.timed ? Math.max(now, realNow() + realOffset) : now + READING_MS;
  return now;
}

performance.now = readClock;
Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
RealDate.now = () => Math.floor(epoch + readClock());
window.Date = new Proxy(RealDate, {
  apply: (target) => new target(target.now()).toString(),
  construct: (target, args, kind) => Reflect.construct(target, args.length ? args : [target.now()], kind),
});

// Lets the browser run what it has queued, such as its report of a rejected promise.
const nextTask = () => realPostTask(() => {});

function guarded(run, ...args) {
  try {
    return run.apply(window, args);
  } catch (error) {
    reportCaught(error);
  }
}

function runTimersUntil(end) {
  for (let count = 0; count < MAX_TIMERS_A_FRAME; count++) {
    let id, first;
    for (const [key, timer] of timers) if (timer.due <= end && (!first || timer.due < first.due)) [id, first] = [key, timer];
    if (!first) break;
    now = Math.max(now, first.due);
    if (first.every) first.due = now + first.every;
    else timers.delete(id);
    guarded(first.run, ...first.args);
  }
  now = Math.max(now, end);
}

// CSS would otherwise fade menus in by the wall clock.
const driven = new WeakSet();
function holdAnimations() {
  const animations = document.getAnimations();
  for (const animation of animations.filter((each) => !driven.has(each) && each.playState === "running")) {
    driven.add(animation);
    animation.pause();
    animation.currentTime = 0;
  }
  return animations;
}

function driveAnimations() {
  for (const animation of holdAnimations()) {
    if (!driven.has(animation) || animation.playState !== "paused" || animation.playbackRate <= 0) continue;
    const next = animation.currentTime + FRAME_MS * animation.playbackRate;
    if (next >= animation.effect.getComputedTiming().endTime) animation.finish();
    else animation.currentTime = next;
  }
}

// A script's own `function advance()` lands on the window too, and may well mean the next level.
function offersAdvance() {
  if (typeof window.advance !== "function") return false;
  return typeof window.gameState === "function" || (window.advance.length === 1 && Object.getOwnPropertyDescriptor(window, "advance").configurable);
}

function runFrame(frame) {
  shakeDice(frame);
  readings = 0;
  // What a frame spent of its budget is not added to the next.
  frameEnd = Math.max(frameEnd + FRAME_MS, now);
  runTimersUntil(frameEnd);
  // A game that takes its time from advance() sees none pass in its own loop.
  if (offersAdvance()) guarded(window.advance, FRAME_MS);
  else frameStamp = now;
  for (const id of Array.from(frameCallbacks.keys())) {
    const callback = frameCallbacks.get(id);
    if (frameCallbacks.delete(id)) guarded(callback, frameStamp);
  }
}
