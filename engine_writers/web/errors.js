// Passes on the errors that the page keeps from the console. The page's own handlers see what they always would.

const realReportError = reportError.bind(window);
const realConsoleError = console.error;
const uncaught = [];
let isReportingAgain = false;
let isLogging = false;
let caught = null;

// By way of the console, so that it stays in order with the browser's own reports. trouble.py reads it.
const tellWriter = (note, ...args) => realConsoleError(`__goblin${JSON.stringify(note)}`, ...args);

const isUncaught = (event) => event?.isTrusted && event.target === window && ["error", "unhandledrejection"].includes(event.type);

// The event hides an error of another site's script, so it is kept here.
function reportCaught(error) {
  caught = error;
  realReportError(error);
  caught = null;
}

function onUncaught(event) {
  if (!isUncaught(event)) return;
  if (isReportingAgain) return event.stopImmediatePropagation();
  pauseSoon();
  // The browser tells of a rejected promise in no fixed frame.
  if (event.type === "error") noteError(event.message);
  // The browser does not count this notice as an error either.
  if (event.message?.startsWith("ResizeObserver loop")) return;
  if (uncaught.push([event, event.error ?? caught]) === 1) nextTask().then(reportMuted);
}

// A syntax error or a thrown string has no stack, but its event has a place.
function thrownBy({ type, reason, message, filename, lineno, colno }, error) {
  if (type === "unhandledrejection") return reason;
  if (String(error?.stack).includes("://") || (error && !filename)) return error;
  const text = message.replace(/^Uncaught /, "");
  return `${text}\n    at ${filename}:${lineno}:${colno}`;
}

// Only once an event has passed all handlers is it known whether one of them muted it.
function reportMuted() {
  isReportingAgain = true;
  for (const [event, error] of uncaught.splice(0)) if (event.defaultPrevented) guarded(() => realReportError(thrownBy(event, error)));
  isReportingAgain = false;
}

for (const type of ["error", "unhandledrejection"]) addEventListener(type, onUncaught, true);
addEventListener("pagehide", reportMuted);

// One that is put in its place may call the one before it, and a handler may log an error that is reported anyway.
const loggers = new WeakSet();
function asLogger(original) {
  if (typeof original !== "function" || loggers.has(original)) return original;
  const logger = new Proxy(original, {
    apply(target, self, args) {
      const wasLogging = isLogging;
      if (!wasLogging && !isUncaught(window.event)) {
        const stack = String(new Error().stack);
        tellWriter({ stack }, ...args);
        noteError(stack);
      }
      isLogging = true;
      try {
        return target === realConsoleError ? undefined : Reflect.apply(target, self, args);
      } finally {
        isLogging = wasLogging;
      }
    },
  });
  loggers.add(logger);
  return logger;
}

// The tools that drive the browser keep every object that is logged, which would look like a leak.
for (const name of options.isWatched ? [] : ["log", "info", "debug", "warn", "trace", "dir", "table"]) console[name] = () => {};

// Whatever is assigned to the property passes through `adapt`.
function adaptProperty(owner, name, adapt, value = owner[name]) {
  const adapted = adapt(value);
  Reflect.defineProperty(owner, name, {
    configurable: true,
    get: () => adapted,
    set(next) {
      adaptProperty(this, name, adapt, next ?? null);
    },
  });
}

adaptProperty(window, "console", (given) => {
  if (given?.error) adaptProperty(given, "error", asLogger);
  return given;
});
