// What the colours mean, with counts. Choosing a row mutes everything else.

import { byId, fill, make, text } from "./dom.js";
import { counted, number, operation, spoken } from "./words.js";

const NAMING = { block: spoken, operation, difference: (name) => name };
let chosen = null;

export function showLegend(scene, spotlight) {
  byId("legend").hidden = !scene?.legend.length;
  if (!scene) return;
  const total = scene.legend.reduce((sum, entry) => sum + entry.count, 0);
  byId("legend-total").textContent = total ? counted(total, "block") : "no difference";
  // By name, since labels are numbered afresh in each revision.
  const lit = scene.legend.find((entry) => entry.name === chosen && entry.count);
  chosen = lit?.name;
  spotlight(lit?.label ?? 0);
  const rows = scene.legend.map(({ name, count, colour }) => {
    const swatch = make("span.swatch");
    swatch.style.background = `rgb(${colour})`;
    const onclick = () => {
      chosen = chosen === name ? null : name;
      showLegend(scene, spotlight);
    };
    const properties = {
      type: "button",
      "data-key": name,
      title: name,
      ariaPressed: name === chosen,
      disabled: !count,
      onclick,
    };
    return text(
      "li",
      make(
        "button",
        properties,
        swatch,
        text("span.name", NAMING[scene.colouring](name)),
        text("span.amount", number(count)),
      ),
    );
  });
  fill(byId("legend-rows"), rows);
}

byId("legend").open = matchMedia("(min-width: 760px)").matches;
