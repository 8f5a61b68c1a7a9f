// three.js, which announces its renderers for its own developer tools.

const PICKED_WITHIN_FRAMES = 600;

const threeColour = (colour) => (colour?.isColor ? `#${colour.getHexString()}` : undefined);
const threeImage = (texture) => fileAt(texture?.image?.src ?? texture?.name);

function threeLook(object) {
  if (object.isScene) return { background: threeColour(object.background) ?? threeImage(object.background), fog: threeColour(object.fog?.color) ?? "" };
  if (object.isCamera) return { zoom: object.zoom, field_of_view: object.fov };
  if (object.isLight) return { colour: threeColour(object.color), energy: object.intensity };
  const materials = [object.material ?? []].flat().filter(({ visible }) => visible);
  if (!object.geometry || !materials.length) return null;
  const { type, parameters, attributes } = object.geometry;
  return {
    shape: [type, ...(parameters ? numbersIn(parameters) : [attributes.position?.count])].join(" "),
    material: materials.map((material) => material.type).join(),
    colour: materials.map(({ color }) => threeColour(color)).join(),
    glow: materials.map(({ emissive }) => threeColour(emissive)).join(),
    image: materials.map(({ map }) => threeImage(map)).join(),
    opacity: materials[0].transparent ? materials[0].opacity : 1,
    order: object.renderOrder,
    text: object.text,
    instances: object.isInstancedMesh ? `${object.count} ${digestOfNumbers(object.instanceMatrix.array)}` : undefined,
  };
}

function threeFacts(object) {
  const look = threeLook(object);
  if (!look) return null;
  const [position, turn, scale] = [object.position, object.quaternion, object.scale].map((part) => part.clone());
  object.matrixWorld.decompose(position, turn, scale);
  const rotation = object.rotation.clone().setFromQuaternion(turn).toArray().slice(0, 3);
  return { kind: object.type, position: position.toArray(), rotation, scale: scale.toArray(), ...look };
}

function threeStage(renderer) {
  const views = new Map();
  const picked = new WeakMap();
  const watched = new WeakSet();
  // A pass of an effect draws a lone mesh, which is no scene.
  wrap(renderer, "render", ([scene, camera]) => scene?.isScene && views.set(scene, { camera, frame: drawing.frame }));
  function roots() {
    for (const [scene, { frame }] of views) if (frame < drawing.frame - 1 && views.size > 1) views.delete(scene);
    const cameras = [...views.values()].map(({ camera }) => camera).filter((camera) => !camera.parent);
    return [...views.keys(), ...new Set(cameras)];
  }
  const rootOf = (object) => (object.parent ? rootOf(object.parent) : object);
  // It has no buttons of its own. What the game casts the pointer's ray at is what can be clicked.
  function watchRays(object) {
    for (let kind = object; kind; kind = Object.getPrototypeOf(kind)) {
      if (!Object.hasOwn(kind, "raycast") || watched.has(kind)) continue;
      watched.add(kind);
      wrap(kind, "raycast", function ([ray]) {
        if (ray?.camera) picked.set(this, drawing.frame);
      });
    }
  }
  function listens(object) {
    if (!object.geometry) return "";
    watchRays(object);
    const isPicked = object.__r3f?.eventCount || drawing.frame - (picked.get(object) ?? -Infinity) < PICKED_WITHIN_FRAMES;
    return isPicked ? (object.name || object.text ? "click" : "aim") : "";
  }
  function box(object) {
    const { camera } = views.get(rootOf(object));
    const local = object.geometry.boundingBox ?? (object.geometry.computeBoundingBox(), object.geometry.boundingBox);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => local.min.clone().set(...["x", "y", "z"].map((axis, i) => local[(bits >> i) & 1 ? "max" : "min"][axis])));
    const shown = corners.map((corner) => corner.applyMatrix4(object.matrixWorld).project(camera)).filter(({ z }) => Math.abs(z) <= 1);
    return boxAround(shown.map(({ x, y }) => ({ x: (1 + x) / 2, y: (1 - y) / 2 })));
  }
  return {
    canvas: () => renderer.domElement,
    size: () => ({ width: 1, height: 1 }),
    roots,
    children: (object) => object.children.filter((child) => child.visible && !child.isBone),
    kind: (object) => object.name || object.type,
    text: (object) => object.text,
    textName: (object) => nameOf(object.name),
    gameKeys: (object, assigned) => (Object.hasOwn(object, "isObject3D") ? [...assigned, "position", "userData"] : Object.hasOwn(object, "z") && AXES),
    holderName: (object) => Object.keys(storedIn(object, "userData") ?? {}).length && storedIn(object, "name"),
    box,
    listens,
    facts: threeFacts,
    hints: (object) => [PLAYER_NAME.test(`${object.name} ${object.constructor.name}`) && "named", object.isPerspectiveCamera && "camera"],
    isThere: (object) => roots().includes(rootOf(object)),
    place({ position, parent, matrixWorld }) {
      const [x, y, z] = parent?.parent ? matrixWorld.elements.slice(12) : position.toArray();
      return { x, y, z };
    },
  };
}

window.__THREE_DEVTOOLS__ ??= new EventTarget();
window.__THREE_DEVTOOLS__.addEventListener("observe", ({ detail }) => {
  if (detail?.domElement && detail.render) stages.set(detail, threeStage(detail));
});
