// Messages to the AI client, and its replies.

import { post } from "../api.js";
import { byId, fill, onSubmit, text } from "../dom.js";
import { state, watch } from "../state.js";
import { ago, counted } from "../words.js";

const [form, list] = [byId("chat-form"), byId("messages")];
const isWaiting = (message) => !message.reply_to && !message.collected_by;
let readUpTo = null;

watch(["listeners", "chat", "lost"], ({ listeners = [], chat = [], lost }) => {
  const waiting = chat.filter(isWaiting).length;
  const idle = waiting
    ? `${counted(waiting, "message")} will wait until a client collects ${waiting === 1 ? "it" : "them"}.`
    : "Messages wait until a client calls listen.";
  if (lost) fill(byId("listeners"), text("span.chip", "Not connected"));
  else if (listeners.length)
    fill(
      byId("listeners"),
      text("span.chip.good", `${listeners.join(", ")} ${listeners.length > 1 ? "are" : "is"} listening`),
    );
  else fill(byId("listeners"), text("span.chip", "Nobody is listening"), text("span.hint", idle));
});

watch(["chat", "tab"], ({ chat, tab }) => {
  if (!chat) return;
  if (tab === "chat" || readUpTo === null) readUpTo = chat.at(-1)?.id ?? 0;
  byId("tab-chat").lastChild.textContent =
    chat.filter((each) => each.reply_to && each.id > readUpTo).length || "";
  const bubbles = chat.map((message) => {
    const fate = message.reply_to
      ? message.sender
      : isWaiting(message)
        ? "waiting"
        : `collected by ${message.collected_by}`;
    return text(
      message.reply_to ? "li" : "li.mine",
      text("p.said", message.text),
      text("p.facts", text("span", fate), text("span", ago(message.created_at))),
    );
  });
  fill(list, bubbles);
  list.scrollTop = list.scrollHeight;
});

onSubmit(form, async ({ text: field }) => {
  const { scene, mark } = state;
  const context = scene && {
    source: scene.sight.source,
    dimension: scene.dimension,
    selection: mark && [mark.low, mark.high],
  };
  await post("messages", { text: field.value, context });
  field.value = "";
});

form.elements.text.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
};
