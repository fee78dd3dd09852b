import { info } from "./api.ts";
import { html } from "./dom.ts";
import { savedPage } from "./saved-page.ts";
import { ServedPage } from "./served-page.ts";

const { body } = document;
const header = html("header", {}, html("h1", {}, "sixhop"));
body.prepend(header);

async function serve(): Promise<void> {
  const kb = await info();
  const page = new ServedPage(kb);
  const size = `${kb.counts.entities.toLocaleString("en-US")} entities · ${kb.language}`;
  header.append(html("span", { class: "hint" }, size), html("a", { href: "docs" }, "API"));
  body.append(page.element);
  page.focus();
}

if (body.dataset.mode === "saved") body.append(savedPage());
else
  serve().catch(({ message }: Error) =>
    body.append(html("p", { class: "status error", role: "alert" }, `The KB could not be read: ${message}`)),
  );
