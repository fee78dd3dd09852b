import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { leadDescription } from "../../importers/mediawiki/prose.ts";
import { Site } from "../../importers/mediawiki/site.ts";
import { renderWikitext } from "../../importers/mediawiki/wikitext.ts";

const site = new Site();
const linksOf = (wikitext) =>
  renderWikitext(wikitext, site).hyperlinks.map(({ anchor, target }) => `${anchor}>${target}`);
const describe = (wikitext) => leadDescription(renderWikitext(wikitext, site).markup);

test.each([
  ["[[bus]]es and [[bus]]<nowiki/>es", ["buses>Bus", "bus>Bus"]],
  ["[[ new_york  City#Parks |''the'' city]]", ["the city>New_york_City"]],
  ["[[File:a.jpg|thumb|A [[cat]] on [http://x.example a mat]]] and [[dog]]", ["cat>Cat", "dog>Dog"]],
  ["<!-- [[a]] --><nowiki>[[b]]</nowiki><math>[[c]]</math>[[d]]", ["d>D"]],
  ["{{Infobox|capital=[[Paris|the capital]]}} x<ref>[[Book]]<!--[[no]]--></ref>", ["the capital>Paris", "Book>Book"]],
  ["[[fr:Paris]] [[zh-yue:巴黎]] [[Category:Cities]] [[wikt:city|city]] [[#Notes|below]]", []],
  [
    "[[Star Trek: Voyager]] [[AT&amp;T]] [[100% Love]]",
    ["Star Trek: Voyager>Star_Trek:_Voyager", "AT&T>AT&T", "100% Love>100%_Love"],
  ],
  ["[[李白]]abc [[ß]]", ["李白>李白", "ß>ß"]],
  ["[[open {{also open [[closed]]", ["closed>Closed"]],
])("the links of %s", (wikitext, links) => {
  expect(linksOf(wikitext)).toEqual(links);
});

test.each([
  [
    "{{Infobox|a={{b}}}}\n:''See also x''\n'''Lyon''' ({{IPA|ljɔ̃}}; ) is a [[city]].<ref>x</ref>\n== History ==\nOld.",
    "Lyon is a city.",
  ],
  ["'''A''' ({{lang|fr|Le Mont}}) is {{convert|5|to|6|km|mi}} long.", "A (Le Mont) is 5 to 6 km long."],
  ["'''甲'''是{{link-en|乙|B}}的-{zh-hant:軟體;zh-hans:软件}-，-{H|zh-cn:x}-又称-{丙}-。", "甲是乙的软件，又称丙。"],
  [
    "{| class=x\n| cell\nmore cell\n|}\n[[File:a.png|A caption]]\nText&nbsp;here [http://x.example now].",
    "Text here now.",
  ],
  ["== Overview ==\nFirst section.\n== More ==\nSecond.", "First section."],
])("the description of %s", (wikitext, description) => {
  expect(describe(wikitext)).toBe(description);
});

test("a long lead ends with a sentence", () => {
  expect(describe("Some words by J. Smith go here. ".repeat(100))).toMatch(/^.{500,600}(?<=here\.)$/);
});

const PIECES = [
  "[[",
  "]]",
  "{{",
  "}}",
  "-{",
  "}-",
  "|",
  "<ref>",
  "</ref>",
  "<nowiki>",
  "<!--",
  "-->",
  "'''",
  "\n",
  "=",
  "{|",
  "a",
  " ",
  ":",
  "&",
  "[//",
  "<b ",
];

test("any markup renders, and every link has a clean target", async () => {
  await fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 60, size: "max" }), (wikitext) => {
      const { markup, hyperlinks } = renderWikitext(wikitext, site);
      expect(hyperlinks.filter(({ target }) => !/^[^[\]{}<>\s#]+$/.test(target))).toEqual([]);
      expect(leadDescription(markup)).not.toMatch(/\n/);
    }),
    { numRuns: 2000 },
  );
});

test("a link is found whatever balanced markup surrounds it", async () => {
  const wrappers = fc.array(
    fc.constantFrom(["{{t|k=", "}}"], ["[[File:a.png|", " ]]"], ["''", "''"], ["-{ ", " }-"], ["text ", " text"]),
    { maxLength: 10 },
  );
  await fc.assert(
    fc.property(wrappers, (pairs) => {
      expect(linksOf(pairs.reduce((inner, [open, close]) => open + inner + close, "[[Goal|it]]"))).toEqual(["it>Goal"]);
    }),
  );
});

// At quadratic cost any one of these would run for hours, far past the test's time limit.
test.each([...PIECES, "[[a|", "{{lang|x|", "<ref ", "[[a]]"])("a million of %j ends", (piece) => {
  expect(describe(`${piece.repeat(1_000_000)}x${"]]}}".repeat(1000)}`).length).toBeLessThanOrEqual(601);
});
