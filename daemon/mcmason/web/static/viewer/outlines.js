// Boxes and their numbered pins, drawn in SVG over the canvas, where lines can be crisp and follow the theme.

import { minus, plus, times, transform } from "./matrix.js";

const NEAREST = 0.05;
const EDGES = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
  [1, 2, 4].filter((bit) => !(corner & bit)).map((bit) => [corner, corner | bit]),
);

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** The end of a line that passes behind the eye is moved to where the line comes into view. */
function inFront(end, other) {
  if (end[3] >= NEAREST) return end;
  return plus(end, times(minus(other, end), (NEAREST - end[3]) / (other[3] - end[3])));
}

/** Each of `boxes` has `low`, `high`, a `kind` that is its class, and perhaps a `pin` to show. */
export function drawOutlines(svg, boxes, scene, matrix) {
  const { width, height } = svg.getBoundingClientRect();
  const clip = (position) => transform(matrix, times(minus(position, scene.origin), 1 / scene.scale));
  const pixel = ([x, y, , w]) =>
    [((x / w + 1) * width) / 2, ((1 - y / w) * height) / 2].map((n) => n.toFixed(1));

  const drawn = boxes.map(({ low, high, kind, pin }) => {
    const far = plus(high, [1, 1, 1]);
    const corners = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) =>
      clip(low.map((n, axis) => ((bits >> axis) & 1 ? far[axis] : n))),
    );
    const lines = EDGES.map((ends) => ends.map((end) => corners[end]))
      .filter(([a, b]) => Math.max(a[3], b[3]) > NEAREST)
      .map(([a, b]) => `M${pixel(inFront(a, b))}L${pixel(inFront(b, a))}`);
    const group = shape("g", { class: kind }, shape("path", { d: lines.join("") }));
    const top = clip([(low[0] + far[0]) / 2, far[1], (low[2] + far[2]) / 2]);
    if (pin && top[3] > NEAREST) {
      const drop = shape("path", { d: "M0 0L-8 -13A12 12 0 1 1 8 -13Z" });
      group.append(
        shape(
          "g",
          { class: "pin", transform: `translate(${pixel(top)})` },
          drop,
          shape("text", { y: -18 }, pin),
        ),
      );
    }
    return group;
  });
  svg.replaceChildren(...drawn);
}
