import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { readPage } from "../../importers/baidu/page.ts";
import { cndbpedia } from "../../importers/baidu/triples.ts";
import { Linker } from "../../src/index.ts";
import { contents, file, imported, scratch, senses, toLines } from "../support/fixtures.ts";
import { gbk } from "../support/gbk.ts";
import "../support/seed.ts";

const subject = (id, name, attributes = {}, more = {}) => ({
  alias: [],
  subject_id: id,
  subject: name,
  data: Object.entries(attributes).map(([predicate, object]) => ({ predicate, object })),
  ...more,
});
const importOf = (name, content, options = {}) => imported([file(name, content)], { threads: 1, ...options });
const reasons = ({ omissions }) => Object.fromEntries(omissions.map(({ reason, count }) => [reason, count]));

test("a CCKS KB gives types, aliases and descriptions, and links where a value clearly names an entity", async () => {
  const report = await importOf(
    "kb_data",
    toLines([
      subject(
        "1",
        "雾港",
        { 导演: "沈岚", 主演: "阿峻、韩霁等", 摘要: "改编自《潮汐，渡口》", 义项描述: "电影" },
        { type: ["Movie"] },
      ),
      subject("2", "沈岚", { 代表作品: "《雾港》", 别名: "小岚，岚姐(昵称)", 标签: "雾港" }, { type: "Person|Other" }),
      subject("3", "沈岚", { 中文名: "沈岚", 姐姐: "沈岚", 民族: "汉族" }),
      subject("4", "吕峻", { 出生日期: "1984" }, { alias: ["阿峻"] }),
      subject("5", "韩霁"),
      subject("6", "韩霁"),
      subject("7", "潮汐，渡口"),
      subject("8", "1984"),
      subject("9", "汉族"),
      ...Array.from({ length: 100 }, (_, i) => subject(`p${i}`, `路人${i}号`, { 民族: "汉族" })),
    ]),
  );
  const kb = await contents(report.directory);
  expect(kb.get("1")).toMatchObject({
    description: "电影。改编自《潮汐，渡口》。导演：沈岚。主演：阿峻、韩霁等。",
    types: ["/Movie"],
    links: ["2", "4", "7"],
  });
  expect(kb.get("2")).toMatchObject({ types: ["/Other", "/Person"], links: ["1"] });
  expect(report.manifest).toMatchObject({ language: "zh", counts: { links: 4 } });
  expect(await senses(report.directory, "岚姐")).toEqual({ 2: 0 });
  expect(reasons(report)).toEqual({
    "links from attribute values that name several entities": 1,
    "links from attribute values that very many entities share": 101,
  });
});

test("a bad subject is named by its line, and GBK is read only when asked for", async () => {
  const lines = toLines([subject("1", "雾港"), subject("2", "沈岚", { 作品: "雾港" })]);
  await expect(importOf("kb.json", `${lines}{"subject_id":"3"}\n`)).rejects.toThrow(
    "kb.json:3: subject: expected string",
  );
  await expect(importOf("kb.json", gbk(lines))).rejects.toThrow(/kb.json:1: not UTF-8.*--encoding/);
  const { directory } = await importOf("kb.json", gbk(lines), { encoding: "gbk" });
  expect((await contents(directory)).get("2")).toMatchObject({ name: "沈岚", links: ["1"] });
});

test("subjects may come as a JSON array", async () => {
  const { directory } = await importOf("kb.json", JSON.stringify([subject("1", "雾港")], null, 2));
  expect(await senses(directory, "雾港")).toEqual({ 1: 0 });
});

test("beside a table, an encoding is not meant for JSON", async () => {
  const paths = [file("a.csv", gbk("id,name\n1,雾港\n")), file("b.jsonl", toLines([{ id: "2", name: "沈岚" }]))];
  const kb = await contents((await imported(paths, { encoding: "gbk", threads: 1 })).directory);
  expect([kb.get("1").name, kb.get("2").name]).toEqual(["雾港", "沈岚"]);
});

test("CN-DBpedia's triples join by subject, also apart, and their anchors are links", async () => {
  const triples = [
    '"雾港"事件\tBaiduTAG\t历史',
    '"雾港"事件\tBaiduTAG\t航海',
    "沈岚（船长）\t中文名\t沈岚",
    "",
    '"雾港"事件\tBaiduCARD\t由<a>沈岚</a>记下的海难。',
  ];
  const { directory } = await importOf("baike_triples.txt", `\ufeff${triples.join("\r\n")}`);
  expect((await contents(directory)).get('"雾港"事件')).toMatchObject({
    description: "由沈岚记下的海难。标签：历史、航海。",
    links: ["沈岚（船长）"],
  });
  await expect(importOf("t.txt", triples.join("\r"))).rejects.toThrow("t.txt:1: its lines end in CR alone");
  await expect(importOf("t.txt", `${triples[0]}\n沈岚\t船长\n`)).rejects.toThrow(
    "t.txt:2: expected a subject, a predicate",
  );
});

test("OwnThink's table gives senses, their other names and their weights", async () => {
  const rows = [
    "实体,属性,值",
    '雾港[电影],描述,"一部电影,共两集"',
    "雾港[电影],取景地,雾港[港口]",
    "雾港[港口],别名,北湾",
    "雾之港,歧义关系,雾港[电影]",
    "雾港[电影],歧义权重,420",
  ];
  const { directory } = await importOf("ownthink_v2.csv", gbk(rows.join("\n")), { encoding: "gb18030" });
  const kb = await contents(directory);
  expect(kb.size).toBe(2);
  expect(kb.get("雾港[电影]")).toMatchObject({
    name: "雾港",
    description: "电影。一部电影,共两集。取景地：雾港[港口]。",
    popularity: 420,
    links: ["雾港[港口]"],
  });
  expect(await senses(directory, "雾之港")).toEqual({ "雾港[电影]": 0 });
});

test("triples are cut into pieces only between subjects", async () => {
  await fc.assert(
    fc.property(fc.array(fc.constantFrom("甲", "甲乙", "丙"), { minLength: 1 }), fc.nat(), (subjects, length) => {
      const whole = Buffer.from(subjects.map((name) => `${name}\t标签\t值\n`).join(""));
      const end = cndbpedia.cutter.end(whole.subarray(0, length % (whole.length + 1)));
      const before = whole.toString("utf8", 0, end).split("\n");
      expect(before.pop()).toBe("");
      expect(subjects[before.length - 1]).not.toBe(subjects[before.length]);
    }),
  );
});

const item = (path, anchor) => `<a target=_blank href="/item/${encodeURI(path)}">${anchor}</a>`;
const page = (number, title, body, top = "") => `<!DOCTYPE html><html><body>${item("首页", "首页")}${top}
  <div class="main-content"><h1>${title}</h1>${body}</div><script>init({newLemmaId:"${number}"})</script></body></html>`;
const FILM = page(
  11,
  "雾港",
  `<span class="viewTip-fromTitle">雾之港</span>
  <div class="lemma-summary"><div class="para">${item("沈岚/21", "沈导")}执导的电影<sup>[1]</sup></div></div>
  <div class="basic-info"><dl><dt class="basicInfo-item name">别&nbsp;&nbsp;名</dt><dd class="basicInfo-item value">北湾<br>南湾</dd>
  <dt class="basicInfo-item name">主演</dt><dd class="basicInfo-item value">${item("吕峻", "吕峻")}<a class="toggle">展开</a>
  <dl><dt class="basicInfo-item name">主演</dt><dd class="basicInfo-item value">${item("吕峻", "吕峻")}<br>韩霁</dd></dl></dd></dl></div>`,
  `<ul class="polysemantList-wrapper"><li><span class="selected">剧情片</span></li><li>${item("雾港/12#top", "北方的港口")}</li></ul>`,
);

test("a folder of saved Baike pages gives senses, synonyms, infoboxes and inner links", async () => {
  const folder = scratch();
  file("film.html", FILM, folder);
  file("film_files/frame.html", "<html></html>", folder);
  file("captcha.htm", "<html><h1>安全验证</h1></html>", folder);
  file(
    "people/list.html",
    page(
      1,
      "沈岚",
      `<div class="lemmaWgt-subLemmaListTitle"></div>
    <div class="para">${item("沈岚/21", "沈岚：导演")}</div><div class="para">${item("沈岚/22", "沈岚：船长")}</div>`,
    ),
    folder,
  );
  // With the class names of today's site.
  file(
    "people/director.html",
    page(
      21,
      "沈岚",
      `<div class="lemmaSummary_x1 J-summary"><div class="para_y2">拍过${item("雾港/0?from=a", "雾港")}</div></div>
    <table><tr><td>${item("雾之港", "雾之港")}</td></tr></table>`,
    ),
    folder,
  );
  const report = await imported([folder], { threads: 1 });
  const kb = await contents(report.directory);
  expect(
    Object.fromEntries([...kb].map(([id, { name, description, links }]) => [id, [name, description, links]])),
  ).toEqual({
    11: ["雾港", "剧情片。沈导执导的电影。别名：北湾、南湾。主演：吕峻、韩霁。", ["21"]],
    12: ["雾港", "北方的港口。", []],
    21: ["沈岚", "拍过雾港。", ["11"]],
    22: ["沈岚", "船长。", []],
  });
  expect(await senses(report.directory, "沈导")).toEqual({ 21: 1 });
  expect(await senses(report.directory, "雾之港")).toEqual({ 11: 1 });
  expect(await senses(report.directory, "南湾")).toEqual({ 11: 0 });
  expect(reasons(report)).toEqual({
    "web pages that are no entries of Baidu Baike": 1,
    "links whose target is no entity": 1,
  });
});

test("a page that repeats its own title does not make that an everyday word", async () => {
  const { directory } = await importOf("a.html", page(1, "雾港", `<div class="para">${"雾港很大。".repeat(80)}</div>`));
  const linker = await Linker.open(directory, { threads: 1 });
  const { mentions } = await linker.link("船到了雾港", { profile: "prior" }).finally(() => linker.close());
  expect(mentions).toMatchObject([{ text: "雾港", entity: "1" }]);
});

test("a page that is cut short, or in another encoding, is refused", async () => {
  await expect(importOf("a.html", FILM.slice(0, -60))).rejects.toThrow("a.html: the file is cut short");
  await expect(importOf("a.html", gbk(FILM))).rejects.toThrow("--encoding");
});

test("a page's links keep their titles and anchors, whatever stands between them", async () => {
  const title = fc.string({ unit: fc.constantFrom(..."雾港𠮷a1·%/?"), minLength: 1 });
  const between = fc.constantFrom("", "文", "<b>", "</i>", "<br/>", "&amp;", "<sup>[1]</sup>", "<!-- <a> -->");
  await fc.assert(
    fc.property(fc.array(fc.tuple(title, between)), (parts) => {
      const html = parts.map(([name, gap]) => `${gap}<a href="/item/${encodeURIComponent(name)}">${name}</a>`);
      expect(readPage(page(1, "题", `<div class="para">${html.join("")}</div>`)).links).toEqual(
        parts.map(([name]) => ({ title: name, anchor: name })),
      );
    }),
  );
});
