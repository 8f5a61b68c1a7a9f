// Fails a WebSocket that the box would stop, a frame after it is opened. The browser would do so by the wall clock,
// and would make a game that keeps trying wait for seconds.

const { CONNECTING, CLOSED } = WebSocket;
const failing = new WeakSet();

function failingSocket(url, kind) {
  const socket = Reflect.construct(EventTarget, [], kind);
  const fields = { url: url.href.replace(/^http/, "ws"), readyState: CONNECTING, bufferedAmount: 0, protocol: "", extensions: "", binaryType: "blob", onopen: null, onmessage: null, onerror: null, onclose: null };
  for (const [name, value] of Object.entries(fields)) Object.defineProperty(socket, name, { value, writable: true, configurable: true });
  for (const type of ["error", "close"]) socket.addEventListener(type, (event) => socket[`on${type}`]?.(event));
  function fail() {
    tellWriter({ blocked: url.origin });
    pauseSoon();
    socket.readyState = CLOSED;
    socket.dispatchEvent(new Event("error"));
    socket.dispatchEvent(new CloseEvent("close", { code: 1006 }));
  }
  addTimer(fail, FRAME_MS, [], false);
  failing.add(socket);
  return socket;
}

for (const name of ["send", "close"]) {
  const original = WebSocket.prototype[name];
  WebSocket.prototype[name] = function (...args) {
    if (!failing.has(this)) original.apply(this, args);
  };
}

window.WebSocket = new Proxy(WebSocket, {
  construct(target, args, kind) {
    const url = URL.parse(args[0], document.baseURI);
    return isBoxedOut(url) ? failingSocket(url, kind) : Reflect.construct(target, args, kind);
  },
});
