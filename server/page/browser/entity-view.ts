import type { Describe } from "./context.ts";
import { fill, html } from "./dom.ts";
import { languageOf } from "./format.ts";

/** An entity's id and description, which arrive later. Only a web address becomes a link. */
export function entityView(id: string, describe: Describe): HTMLElement {
  const view = html("p", { class: "about" }, html("code", {}, id));
  void describe(id).then((card) => {
    const { description = "", url } = card ?? {};
    const code = html("code", {}, id);
    const label =
      url && /^https?:\/\//i.test(url) ? html("a", { href: url, target: "_blank", rel: "noreferrer" }, code) : code;
    view.title = description;
    fill(view, label, " ", html("span", { lang: languageOf(description) }, description));
  });
  return view;
}
