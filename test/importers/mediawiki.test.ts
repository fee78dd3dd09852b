import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@jest/globals";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { contents, file, imported, ROOT, scratch, senses, sixhop } from "../support/fixtures.ts";
import { dump, page } from "../support/wiki.ts";

const wiki = (pages, language?) => imported([file("dump.xml", dump(pages, language))]);

test("articles become entities, with directed links and counted anchors", async () => {
  const { directory, manifest } = await wiki([
    page(
      "Red fox",
      "The '''red fox''' hunts in the [[forest]]. {{Taxobox|eats=[[Hare|hares]]}} It likes a [[forest|wood]] or [[Nowhere]].",
    ),
    page("Forest", "A '''forest''' is a large wood, and each [[Forest|wood]] a small forest."),
    page("Hare", ""),
  ]);
  const entities = await contents(directory);
  expect(entities.get("Red_fox")).toMatchObject({
    name: "Red fox",
    description: "The red fox hunts in the forest. It likes a wood or Nowhere.",
    url: "https://wiki.example/wiki/Red_fox",
    links: ["Forest", "Hare"],
  });
  expect(entities.get("Forest")).toMatchObject({ links: [], popularity: 1 });
  expect(manifest.counts).toMatchObject({ entities: 3, descriptions: 2, links: 2 });

  const kb = KnowledgeBase.open(directory);
  const counted = (key) =>
    kb.spellings(key).map(({ text, occurrences, senses: [{ count }] }) => `${text} ${count}/${occurrences}`);
  expect(["wood", "forest", "hares"].flatMap(counted)).toEqual(["wood 2/3", "Forest 0/0", "forest 1/3", "hares 1/1"]);
  await kb.close();
});

test("redirects and chains of them are aliases, and a loop is dropped", async () => {
  const { directory, redirects, omissions } = await wiki([
    page("Goal", "It."),
    page("One", "#REDIRECT[[goal#Part]] {{R from move}}"),
    page("Two", "#redirect: [[One]]"),
    page("Three", "#重定向 [[Two]]"),
    '<page><title>Four</title><ns>0</ns><redirect title="Three"/><revision><text>#Omdirigering [[Three]]</text></revision></page>',
    page("Ping", "#REDIRECT [[Pong]]"),
    page("Pong", "#REDIRECT [[Ping]]"),
    page("Source", "# [[Four|it]] and [[Ping]]"),
  ]);
  for (const name of ["One", "Two", "Three", "Four"]) expect(await senses(directory, name)).toEqual({ Goal: 0 });
  expect((await contents(directory)).get("Source")?.links).toEqual(["Goal"]);
  expect(redirects).toBe(4);
  expect(omissions[0]).toMatchObject({ count: 2, examples: ["Ping → Pong", "Pong → Ping"] });
});

test("a disambiguation page is no entity, and lends its title to what it lists", async () => {
  const list =
    "'''Ada''' may be:\n* The [[Language]] called [[Ada (code)]]\n* [[Countess]], of [[Language]]\n== See also ==\n* [[Language]]\n{{disambig}}";
  const { directory, disambiguations } = await wiki([
    page("Ada (disambiguation)", list),
    page("Adda", "#REDIRECT [[Ada (disambiguation)]]"),
    page("Ada (code)", "Code."),
    page("Countess", "#REDIRECT [[Lovelace]]"),
    page("Lovelace", "A mathematician. {{disambiguation needed}}"),
    page("Language", "See [[Adda]]."),
  ]);
  for (const name of ["Ada", "Adda"]) expect(await senses(directory, name)).toEqual({ "Ada_(code)": 0, Lovelace: 0 });
  expect([...(await contents(directory)).values()].map(({ id, links }) => [id, ...links].join()).sort()).toEqual([
    "Ada_(code)",
    "Language",
    "Lovelace",
  ]);
  expect(disambiguations).toBe(1);
});

test("in Chinese, a target with no exact page takes the title in the other script", async () => {
  const pages = [
    page("长安", "[[詩人]][[后]][[後]]"),
    page("诗人", "[[長安]]"),
    page("京兆", "#重定向[[長安]]"),
    page("后", ""),
    page("後", ""),
  ];
  const { directory, manifest } = await wiki(pages, "zh-Hant");
  expect(manifest.language).toBe("zh");
  expect((await contents(directory)).get("长安")?.links).toEqual(["后", "後", "诗人"]);
  expect(await senses(directory, "京兆")).toEqual({ 长安: 0 });
});

test("namespaces come from the dump, and the newest revision counts", async () => {
  const revision = (timestamp, text) => `<revision><timestamp>${timestamp}</timestamp>${text}</revision>`;
  const { directory } = await wiki([
    page("Guide:Editing", "Help.", 100),
    "<page><title>Guide:Old</title><revision><text>No ns element.</text></revision></page>",
    page("Alien: Isolation", "A [[Picture:x|caption]]game."),
    `<page><title>Edited</title><ns>0</ns>${revision("2021", "<text>New.</text>")}${revision("2020", "<text>Old.</text>")}</page>`,
    `<page><title>Blanked</title><ns>0</ns>${revision("2020", "<text>Old.</text>")}${revision("2021", "<text/>")}</page>`,
  ]);
  const descriptions = [...(await contents(directory))].map(([id, { description }]) => [id, description]);
  expect(Object.fromEntries(descriptions)).toEqual({ "Alien:_Isolation": "A game.", Edited: "New.", Blanked: "" });
});

test.each([
  ["{{Short description|x}}{{Infobox football biography|module={{Infobox company}}}}", ["/person/football_biography"]],
  ["{{Infobox Chinese|c=x}}{{infobox_country\n|a=b}}", ["/location/country"]],
  ["{{Infobox football club}}", ["/organization/football_club"]],
  ["{{Automatic taxobox}}", ["/species"]],
  ["{{电影信息框}}", ["/work/电影"]],
  ["{{Infobox knot}}", ["/other/knot"]],
  ["Text.\n== Songs ==\n{{Infobox song}}", []],
])("the types of %j", async (wikitext, types) => {
  expect((await contents((await wiki([page("A", wikitext)])).directory)).get("A")?.types).toEqual(types);
});

test("the parts of a dump link to each other", async () => {
  const parts = [file("1.xml", dump([page("A", "[[B]]")])), file("2.xml.gz", gzipSync(dump([page("B", "[[A]]")])))];
  expect((await imported(parts)).manifest.counts).toMatchObject({ entities: 2, links: 2 });
});

test("a dump that is cut short is an error, unless its start is wanted", async () => {
  const path = file("dump.xml", dump([page("A", "Whole."), page("B", "Never ends.")]).split("Never")[0]);
  await expect(imported([path])).rejects.toThrow(/dump\.xml:5: the file is cut short; .*--allow-partial/);
  expect([...(await contents((await imported([path], { allowPartial: true })).directory)).keys()]).toEqual(["A"]);
});

test("broken XML, and XML of another kind, are named with their line", async () => {
  await expect(wiki(["<page><title>A</page>"])).rejects.toThrow("dump.xml:4: malformed XML");
  await expect(imported([file("x.xml", "\n<html></html>")])).rejects.toThrow(
    "x.xml:2: expected a MediaWiki export, found <html>",
  );
});

// Four streams: the head, page A, page B and the closing tag.
const MULTISTREAM = readFileSync(join(ROOT, "test/importers/multistream.xml.bz2"));

test.each([
  ["the bzip2 program, if there is one", {}],
  ["no program on PATH", { PATH: "" }],
])("every stream of a bzip2 file is read, and a cut one is noticed, with %s", async (_, env) => {
  const run = (bytes) => sixhop(["import", file("d.bz2", bytes), "--kb", scratch()], { env });
  expect(JSON.parse((await run(MULTISTREAM)).stdout).counts).toMatchObject({ entities: 2, links: 2 });
  expect(await run(MULTISTREAM.subarray(0, -5))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("cut short"),
  });
});
