// Counts WebGL's draw calls, and leaves out the frames that nobody will see: with no GPU they take most of the time.

const DRAWS = ["drawArrays", "drawElements", "drawArraysInstanced", "drawElementsInstanced", "drawRangeElements"];
const EXTENSION_DRAWS = /^(multiD|d)raw(Arrays|Elements)/;
const READS = ["readPixels", "copyTexImage2D", "copyTexSubImage2D", "beginQuery", "beginTransformFeedback"];
// A target is left out only once it has been drawn anew in so many frames running. Others may be drawn just once.
const STEADY_FRAMES = 30;
const contexts = new Map();
const drawing = { frame: 0, calls: 0, isSeen: true, isRead: false };

function watchDrawing(gl) {
  const streaks = new WeakMap();
  let target = gl;
  function isUnseen() {
    const { last = -1, length = 0 } = streaks.get(target) ?? {};
    if (last !== drawing.frame) streaks.set(target, { last: drawing.frame, length: last === drawing.frame - 1 ? length + 1 : 0 });
    return !drawing.isSeen && !drawing.isRead && streaks.get(target).length >= STEADY_FRAMES;
  }
  function thin(owner, name, calls) {
    const original = owner[name];
    if (!original) return;
    owner[name] = function (...args) {
      drawing.calls += calls;
      if (!isUnseen()) original.apply(this, args);
    };
  }
  for (const name of DRAWS) thin(gl, name, 1);
  for (const name of ["clear", "clearBufferfv", "clearBufferfi", "blitFramebuffer"]) thin(gl, name, 0);
  for (const name of READS) wrap(gl, name, () => (drawing.isRead = true));
  wrap(gl, "bindFramebuffer", ([kind, buffer]) => {
    if (kind !== gl.READ_FRAMEBUFFER) target = buffer ?? gl;
  });
  const getExtension = gl.getExtension;
  const thinned = new WeakSet();
  gl.getExtension = (name) => {
    const extension = getExtension.call(gl, name);
    if (extension && !thinned.has(extension)) {
      thinned.add(extension);
      for (const key in extension) if (EXTENSION_DRAWS.test(key)) thin(extension, key, 1);
    }
    return extension;
  };
}

const getContext = HTMLCanvasElement.prototype.getContext;
HTMLCanvasElement.prototype.getContext = function (kind, attributes) {
  const isGl = String(kind).includes("webgl");
  // Kept, so that what was drawn can still be read between frames.
  const context = getContext.call(this, kind, isGl ? { ...attributes, preserveDrawingBuffer: true } : attributes);
  if (context && isGl && !contexts.has(this)) {
    contexts.set(this, context);
    watchDrawing(context);
  }
  return context;
};

// Reading a pixel waits for the GPU, whose work belongs to the frame.
function finishDrawing() {
  for (const [canvas, gl] of contexts) {
    if (canvas.isConnected && !gl.getParameter(gl.FRAMEBUFFER_BINDING)) gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
  }
}
