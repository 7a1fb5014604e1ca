// Requests of an AI client that wait for a person's yes or no.

import { post } from "../api.js";
import { button, byId, fill, text } from "../dom.js";
import { watch } from "../state.js";
import { ago } from "../words.js";

function card({ id, asker, kind, summary, created_at: createdAt }) {
  const decide = (classes, label, verb) =>
    button(`${classes}.writes`, label, `${verb} ${id}`, () => post(`approvals/${id}/${verb}`));
  return text(
    "li.card.asking",
    text("header", text("strong", `${asker} asks to run a ${kind}`)),
    text("pre", summary),
    text(
      "footer",
      text("p.facts", ago(createdAt)),
      decide("", "Deny", "deny"),
      decide(".primary", "Approve", "approve"),
    ),
  );
}

watch(["approvals"], ({ approvals }) =>
  fill(byId("approvals"), approvals.length > 0 && text("ol.cards", approvals.map(card))),
);
