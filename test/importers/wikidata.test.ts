import { expect, test } from "@jest/globals";
import { Linker } from "../../src/index.ts";
import { contents, file, imported, senses } from "../support/fixtures.ts";
import { dump, page } from "../support/wiki.ts";

const terms = (texts) =>
  Object.fromEntries(Object.entries(texts).map(([language, value]) => [language, { language, value }]));
const claim = (id, rank = "normal") => ({
  rank,
  mainsnak: { snaktype: "value", datavalue: { value: { "entity-type": "item", id } } },
});
const item = (id, labels, claims = {}, rest = {}) => ({
  type: "item",
  id,
  labels: terms(labels),
  aliases: [],
  claims: Object.fromEntries(
    Object.entries<unknown[]>(claims).map(([property, values]) => [
      property,
      values.map((value) => (typeof value === "string" ? claim(value) : value)),
    ]),
  ),
  ...rest,
});

const ITEMS = [
  item(
    "Q900",
    { en: "Lyon", "zh-hant": "里昂" },
    { P31: ["Q901"], P17: ["Q904", claim("Q905", "deprecated"), { mainsnak: { snaktype: "novalue" } }] },
    {
      descriptions: terms({ en: "city in France", "zh-hant": "法國城市" }),
      aliases: { en: [{ value: "Lyons" }] },
      sitelinks: { enwiki: { title: "Lyon (city)" }, frwiki: { title: "Lyon" } },
    },
  ),
  item("Q901", { en: "big city" }, { P279: ["Q902", "Q515"] }),
  item("Q902", { en: "large thing" }, { P279: ["Q901"] }),
  item("Q904", { en: "France" }, { P31: ["Q6256"] }, { sitelinks: { enwiki: { title: "France" } } }),
  item("Q905", { mul: "Ada Lovelace" }, { P31: ["Q5", "Q999"] }),
  item("Q906", { en: "Lyon" }, { P31: ["Q4167410"] }),
  item("Q907", { de: "Nur deutsch", sh: "Latinica", sr: "Ћирилица" }),
  { ...item("P17", { en: "country" }), type: "property" },
];
const DUMP = `[\n${ITEMS.map((value) => JSON.stringify(value)).join(",\n")}\n]\n`;
const read = (options = {}, content = DUMP) => imported([file("latest-all.json", content)], options);

test("items become entities, with their statements as links and the class tree as types", async () => {
  const { directory, omissions, manifest } = await read();
  const entities = await contents(directory);
  expect(entities.get("Q900")).toEqual({
    id: "Q900",
    name: "Lyon",
    description: "city in France",
    types: ["/location/city/big_city"],
    links: ["Q901", "Q904"],
    popularity: 2,
    url: "https://www.wikidata.org/wiki/Q900",
  });
  expect(entities.get("Q905")).toMatchObject({ name: "Ada Lovelace", types: ["/other/q999", "/person"] });
  expect(await senses(directory, "Lyons")).toEqual({ Q900: 0 });
  expect(omissions.slice(0, 3).map(({ examples }) => examples)).toEqual([["Q906"], ["Q907"], ["P17"]]);
  expect((await read({}, ITEMS.map((value) => JSON.stringify(value)).join("\r\n"))).manifest).toEqual(manifest);
});

test("a language takes the labels of its variants, and types keep their English names", async () => {
  const { directory, manifest } = await read({ language: "zh" });
  expect(manifest).toMatchObject({ language: "zh", counts: { entities: 2 } });
  expect((await contents(directory)).get("Q900")).toMatchObject({
    name: "里昂",
    description: "法國城市",
    types: ["/location/city/big_city"],
  });
});

test("a language is read under the code that was typed", async () => {
  expect((await contents((await read({ language: "sh" })).directory)).get("Q907")?.name).toBe("Latinica");
});

test("a filter keeps the instances of classes and of their subclasses", async () => {
  const ids = async (classes) => [...(await contents((await read({ classes })).directory)).keys()].sort();
  expect(await ids(["Q515", "Q5"])).toEqual(["Q900", "Q905"]);
  expect(await ids(["Q902"])).toEqual(["Q900"]);
  await expect(ids(["Q1"])).rejects.toThrow("no entity is of the class Q1");
});

test("beside a Wikipedia, in either order, it adds Q-ids and types and no entity", async () => {
  const paths = [
    file("d.json", DUMP),
    file("w.xml", dump([page("Lyon (city)", "{{Infobox settlement}} A city."), page("Rhône", "A river.")])),
  ];
  const { directory, manifest, identified, omissions } = await imported(paths);
  expect([manifest.counts.entities, identified]).toEqual([2, 1]);
  expect((await contents(directory)).get("Lyon_(city)")).toMatchObject({
    wikidata: "Q900",
    types: ["/location/city/big_city", "/location/settlement"],
  });
  expect(omissions.at(-1)?.examples).toEqual(["Q904 → France"]);
  expect((await imported(paths.toReversed())).manifest).toEqual(manifest);
  const linker = await Linker.open(directory);
  expect((await linker.link("We saw Lyon.")).mentions).toMatchObject([{ entity: "Lyon_(city)", wikidata: "Q900" }]);
  await linker.close();
});

test("a dump without its closing bracket is cut short, and a broken line is named", async () => {
  await expect(read({}, DUMP.slice(0, -2))).rejects.toThrow("the file is cut short");
  await expect(read({}, DUMP.slice(0, -30))).rejects.toThrow("latest-all.json:9: the file is cut short");
  expect((await read({ allowPartial: true }, DUMP.slice(0, -30))).manifest.counts.entities).toBe(5);
  await expect(read({}, DUMP.replace('"Q904","labels"', '"Q904" "labels"'))).rejects.toThrow(
    "latest-all.json:5: expected one Wikidata entity",
  );
});
