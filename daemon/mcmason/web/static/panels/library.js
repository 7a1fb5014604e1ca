// What there is to look at: builds and their state, drafts and files.

import { byId, fill, make, onSubmit, text } from "../dom.js";
import { look, state, watch } from "../state.js";
import { fileName, number, position } from "../words.js";

const BOX = /^[-\d\s,]+\.\./;

function row(source, name, detail, badge, colour = "block") {
  const onclick = () => {
    look(source, colour);
    byId("stage").scrollIntoView({ block: "nearest" });
  };
  const properties = {
    type: "button",
    "data-key": source,
    title: name,
    ariaCurrent: state.sight?.source === source,
    onclick,
  };
  return text(
    "li",
    make("button", properties, text("span.name", name), badge, detail && text("small", detail)),
  );
}

function health({ differing, unknown, problem }) {
  if (problem) return make("span.chip.bad", { title: problem }, "unreadable");
  if (differing === null) return text("span.chip", "checking");
  if (differing) return text("span.chip.warn", `${number(differing)} changed`);
  return unknown ? text("span.chip", "not saved") : text("span.chip.good", "intact");
}

const shelf = (title, rows, none) =>
  (rows.length || none) && [text("h3", title), rows.length ? text("ul", rows) : text("p.hint", none)];

watch(["builds", "sources", "sight"], ({ builds = [], sources, sight }) => {
  if (!sources) return;
  const { drafts, uploads, files } = sources;
  const built = builds.map((build) =>
    row(
      `build:${build.name}`,
      build.name,
      `revision ${build.revision} · ${position(build.at)}`,
      health(build),
      build.differing ? "difference" : "block",
    ),
  );
  fill(
    byId("shelves"),
    shelf("Builds", built, "Nothing has been built yet."),
    shelf(
      "Drafts",
      drafts.map(([name, revision]) => row(`draft:${name}`, name, "", text("span.amount", `@${revision}`))),
      "",
    ),
    shelf(
      "Uploads",
      uploads.map((source) => row(source, fileName(source))),
      "",
    ),
    shelf(
      "Files",
      files.map((name) => row(`file:${name}`, name)),
      "",
    ),
  );
  const first = (builds[0] && `build:${builds[0].name}`) ?? (drafts[0] && `draft:${drafts[0][0]}`);
  if (!sight && first) queueMicrotask(() => state.sight || look(first));
});

onSubmit(byId("source-form"), ({ source }) => {
  const given = source.value.trim();
  look(BOX.test(given) ? `world:${given}` : given);
});
