// Numbers, times and names as people read them.

import { make } from "./dom.js";

export const number = (value) => value.toLocaleString("en");
export const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
export const spoken = (name) => name.replace(/^minecraft:/, "").replaceAll("_", " ");
export const position = (at) => at.join(", ");
export const span = ({ low, high }) =>
  `${low}` === `${high}` ? position(low) : `${position(low)} to ${position(high)}`;
export const operation = (description) => description.replace(/^operation (\d+) \((.*)\)$/s, "$1 · $2");
export const fileName = (source) =>
  source
    .replace(/^(upload|file):/, "")
    .split(/[\\/]/)
    .pop();

/** A block's name, with its properties in small print. */
export function block(state) {
  const [name, properties] = state.replace(/\]$/, "").split("[");
  return make(
    "span.block",
    {},
    spoken(name),
    properties && make("small", {}, properties.replaceAll(",", ", ")),
  );
}

export function duration(seconds) {
  if (seconds < 60) return `${seconds < 10 ? seconds.toFixed(1) : Math.round(seconds)} s`;
  return seconds < 3600 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function age(moment) {
  const minutes = (Date.now() - moment) / 60000;
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${Math.floor(minutes)} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : moment.toLocaleDateString();
}

/** An element that keeps saying how long ago it was. */
export function ago(when) {
  const moment = new Date(when);
  return make("time", { dateTime: moment.toISOString(), title: moment.toLocaleString() }, age(moment));
}

setInterval(() => {
  for (const each of document.querySelectorAll("time")) each.textContent = age(new Date(each.dateTime));
}, 15000);
