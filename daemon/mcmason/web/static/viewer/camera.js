// An orbiting camera. It lives in the source's own coordinates, so it stays put when a revision grows.

import { basis, dot, length, minus, perspective, plus, product, times, view } from "./matrix.js";

const FIELD_OF_VIEW = 0.56;
const STEEPEST = Math.PI / 2 - 0.01;
const [NEAREST, FARTHEST] = [1.5, 50000];
const BREATHING_ROOM = 1.16;

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  target = [0, 0, 0];
  distance = 30;
  yaw = 0.66;
  pitch = 0.48;

  /** Look at a box from the south-east, from as near as shows all of it. */
  frame({ low, high }, aspect) {
    const half = times(plus(minus(high, low), [1, 1, 1]), 0.5);
    Object.assign(this, new Camera(), { target: plus(low, half) });
    const { right, up, back } = basis(this.yaw, this.pitch);
    const slope = Math.tan(FIELD_OF_VIEW / 2) / BREATHING_ROOM;
    const needed = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
      const corner = half.map((reach, axis) => ((bits >> axis) & 1 ? reach : -reach));
      const off = Math.max(Math.abs(dot(corner, right)) / aspect, Math.abs(dot(corner, up)));
      return dot(corner, back) + off / slope;
    });
    this.distance = Math.max(...needed, 8);
  }

  orbit(sideways, upwards) {
    this.yaw += sideways;
    this.pitch = clamp(this.pitch + upwards, -STEEPEST, STEEPEST);
  }

  /** By shares of the picture's height. */
  pan(sideways, upwards) {
    const { right, up } = basis(this.yaw, this.pitch);
    const height = 2 * this.distance * Math.tan(FIELD_OF_VIEW / 2);
    this.target = plus(this.target, plus(times(right, sideways * height), times(up, upwards * height)));
  }

  zoom(factor) {
    this.distance = clamp(this.distance * factor, NEAREST, FARTHEST);
  }

  /** From a scene's cells to clip space. Far from spawn, world coordinates would not fit a float. */
  matrix({ origin, size, scale }, aspect) {
    const axes = basis(this.yaw, this.pitch);
    const eye = times(minus(plus(this.target, times(axes.back, this.distance)), origin), 1 / scale);
    const far = length(minus(eye, times(size, 0.5))) + 2 * length(size) + 32;
    const near = Math.max(this.distance / scale / 50, 0.1);
    return product(perspective(FIELD_OF_VIEW, aspect, Math.min(near, far / 2), far), view(axes, eye));
  }
}
