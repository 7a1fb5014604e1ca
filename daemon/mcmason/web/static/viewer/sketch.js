// A coarse stand-in for a large scene. It is fetched, and drawn while the camera moves, only on slow graphics.

import { Renderer } from "./renderer.js";
import { FACE_WORDS } from "./scene.js";

const FEWEST_FACES = 40000;
/** The first drawing of a scene also makes its shadows, and perhaps compiles the shaders. */
const [SLOW_DRAWING_MS, SLOW_FIRST_DRAWING_MS] = [90, 700];

export class Sketch {
  #gl;
  #fetch;
  #renderer = null;
  /** The `full` scene, the `coarse` one, and what is known of drawing them. */
  #now = {};

  constructor(gl, fetch) {
    [this.#gl, this.#fetch] = [gl, fetch];
  }

  get isNeeded() {
    return Boolean(this.#now.isSlow && this.#now.coarse);
  }

  standFor(scene) {
    this.#now = { full: scene?.faces.length > FEWEST_FACES * FACE_WORDS ? scene : null };
  }

  /** Call once the full scene has been drawn. The commands only start then, so a fence tells when they end. */
  async timeDrawing() {
    const [gl, now, start] = [this.#gl, this.#now, performance.now()];
    if (!now.full || now.isTiming) return;
    const limit = now.isSlow === undefined ? SLOW_FIRST_DRAWING_MS : SLOW_DRAWING_MS;
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    now.isTiming = true;
    gl.flush();
    while (
      gl.getSyncParameter(fence, gl.SYNC_STATUS) === gl.UNSIGNALED &&
      performance.now() - start <= limit
    ) {
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    gl.deleteSync(fence);
    now.isSlow = performance.now() - start > limit;
    if (now.isSlow && !now.coarse) await this.#load(now);
    now.isTiming = false;
  }

  /** `topLayer` is counted in the full scene. */
  draw(look, camera, aspect, topLayer) {
    const { full, coarse } = this.#now;
    const layer = Math.floor((topLayer * full.scale) / coarse.scale);
    if (layer !== this.#now.layer) this.#renderer.cut((this.#now.layer = layer), null);
    this.#renderer.draw({ ...look, matrix: camera.matrix(coarse, aspect) });
  }

  async #load(now) {
    const coarse = await this.#fetch().catch(() => null); // the full scene serves, if slowly
    if (!coarse || now !== this.#now) return;
    now.coarse = Object.assign(coarse, { legend: now.full.legend, colouring: now.full.colouring });
    (this.#renderer ??= new Renderer(this.#gl)).show(coarse);
  }
}
