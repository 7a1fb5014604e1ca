// The canvas: what it shows, and when it is drawn. It draws only after a change, so an idle page costs nothing.

import { Camera } from "./camera.js";
import { plus, times } from "./matrix.js";
import { drawOutlines } from "./outlines.js";
import { Renderer } from "./renderer.js";
import { Sketch } from "./sketch.js";

const SLOW_FRAME_MS = 40;
const REST_MS = 180;
const COARSEST = 0.35;
const SKETCH_SHARPNESS = 0.5;

export class Viewport {
  camera = new Camera();
  scene = null;
  #canvas;
  #overlay;
  #renderer = null;
  #sketch = null;
  #cut = [Infinity, null];
  #boxes = [];
  #spotlight = 0;
  #isDue = false;
  #restTimer = null;
  #movedAt = 0;
  /** The share of the full resolution that keeps up while the camera moves. */
  #movingSharpness = 1;

  constructor(canvas, overlay, fetchSketch) {
    [this.#canvas, this.#overlay] = [canvas, overlay];
    const gl = canvas.getContext("webgl2");
    if (!gl) return;
    [this.#renderer, this.#sketch] = [new Renderer(gl), new Sketch(gl, fetchSketch)];
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      [this.#renderer, this.#sketch] = [new Renderer(gl), new Sketch(gl, fetchSketch)];
      if (this.scene) this.show(this.scene);
    });
    new ResizeObserver(() => this.redraw()).observe(canvas);
  }

  get works() {
    return this.#renderer !== null;
  }

  show(scene) {
    this.scene = scene;
    this.#sketch?.standFor(scene);
    if (scene) this.#renderer?.show(scene);
    this.cut(...this.#cut);
  }

  cut(topLayer, lid = null) {
    this.#cut = [topLayer, lid];
    if (this.scene) this.#renderer?.cut(topLayer, lid);
    this.redraw();
  }

  outline(boxes) {
    this.#boxes = boxes;
    if (this.scene) drawOutlines(this.#overlay, boxes, this.scene, this.#matrix());
  }

  spotlight(label) {
    this.#spotlight = label;
    this.redraw();
  }

  frame(box) {
    this.camera.frame(box, this.#aspect());
    this.redraw();
  }

  /** The box of the block at a pixel, with its state and label, or null. */
  pick([x, y]) {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    const face = this.scene && this.#renderer?.pick(this.#matrix(), [x, height - y], [width, height]);
    if (!face) return null;
    const { origin, scale } = this.scene;
    const low = plus(origin, times(face.cell, scale));
    return { low, high: low.map((n) => n + scale - 1), state: face.state, label: face.label };
  }

  moved() {
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#restTimer = null;
      this.redraw();
    }, REST_MS);
    this.redraw();
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    this.#movedAt = performance.now();
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#draw();
    });
  }

  #draw() {
    if (!this.scene) return this.#overlay.replaceChildren();
    const [canvas, matrix, isMoving] = [this.#canvas, this.#matrix(), this.#restTimer !== null];
    if (isMoving) {
      const change = performance.now() - this.#movedAt > SLOW_FRAME_MS ? 0.8 : 1.02;
      this.#movingSharpness = Math.min(Math.max(this.#movingSharpness * change, COARSEST), 1);
    }
    // In coarse steps, since each new size means new buffers.
    const share = isMoving ? Math.ceil(this.#movingSharpness * 5) / 5 : 1;
    const isSketched = isMoving && this.#sketch?.isNeeded;
    const sharpness = isSketched ? SKETCH_SHARPNESS : Math.min(devicePixelRatio, 2) * share;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * sharpness),
    );
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const style = getComputedStyle(canvas);
    const shares = (colour) =>
      colour
        .match(/[\d.]+/g)
        .slice(0, 3)
        .map((value) => value / 255);
    const [ink, mutedTint] = [style.color, style.caretColor].map(shares);
    const look = { matrix, ink, mutedTint, spotlight: this.#spotlight };
    if (isSketched) this.#sketch.draw(look, this.camera, this.#aspect(), this.#cut[0]);
    else {
      this.#renderer?.draw(look);
      this.#sketch?.timeDrawing();
    }
    drawOutlines(this.#overlay, this.#boxes, this.scene, matrix);
  }

  #aspect() {
    return this.#canvas.clientWidth / this.#canvas.clientHeight || 1;
  }

  #matrix() {
    return this.camera.matrix(this.scene, this.#aspect());
  }
}
