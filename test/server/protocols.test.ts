import { beforeAll, expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Parser } from "n3";
import { entityUri } from "../../server/protocols/uris.ts";
import { exampleLines, kbOf } from "../support/fixtures.ts";
import { served } from "../support/server.ts";

const NIF = "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#";
const ITS = "http://www.w3.org/2005/11/its/rdf#";
const PREFIX = "http://dbpedia.org/resource/";
const ODD = {
  id: 'AC/DC <"100%"> #1?',
  name: "Zorblat (<img src=x onerror=alert>)",
  aliases: [{ text: "Zorblat", count: 50 }],
  links: ["Queen_band"],
  description: "</p><script>alert(1)</script>",
  url: "javascript:alert(1)",
};
const TEXT = '😀 "Mercury" sang with Queen\r\nat Wembley, near Zorblat and Tilda Marsh. 𠮷';
let call, links;

beforeAll(async () => {
  const kb = await kbOf([
    ...exampleLines("en/entities.jsonl"),
    ODD,
    { id: "w", name: "Webby", url: "https://example.org/a b" },
  ]);
  ({ call } = await served(kb, ["--uri-prefix", PREFIX]));
  links = (await call("/api/link", { json: { text: TEXT } })).body.mentions;
});

const idOf = (uri) => (uri.startsWith(PREFIX) ? decodeURIComponent(uri.slice(PREFIX.length)) : null);

test("Spotlight's three calls give the JSON API's links, as strings, by GET and by POST", async () => {
  const linked = links.filter(({ entity }) => entity !== null);
  expect(linked.map(({ entity }) => entity)).toEqual(["Freddie_Mercury", "Queen_band", "Wembley_Stadium", ODD.id]);
  const form = { text: TEXT, confidence: "0", spotter: "Default", sparql: "" };
  const { body } = await call("/rest/annotate", { form });
  expect((await call(`/rest/annotate?${new URLSearchParams(form).toString()}`)).body).toEqual(body);
  expect(body).toMatchObject({ "@text": TEXT, "@confidence": "0", "@support": "0", "@policy": "whitelist" });
  expect(body.Resources.map((one) => [idOf(one["@URI"]), one["@offset"], one["@similarityScore"]])).toEqual(
    linked.map(({ entity, start, score }) => [entity, String(start), String(score)]),
  );
  expect((await call("/rest/spot", { form })).body.annotation.surfaceForm).toEqual(
    links.map(({ text, start }) => ({ "@name": text, "@offset": String(start) })),
  );
  const forms = (await call("/rest/candidates", { form })).body.annotation.surfaceForm;
  expect(forms.map(({ resource }) => resource["@uri"])).toEqual(linked.map(({ entity }) => entity));
  expect(Object.values(forms[0].resource).map((value) => typeof value)).toEqual(Array(8).fill("string"));
});

test("Spotlight's filters and refusals", async () => {
  const names = async (form) =>
    (await call("/rest/annotate", { form: { text: TEXT, ...form } })).body.Resources?.map((one) => one["@surfaceForm"]);
  expect(await names({ types: "DBpedia:Person, Schema:Place" })).toEqual(["Mercury", "Wembley"]);
  expect(await names({ types: "/organization/band" })).toEqual(["Queen"]);
  expect(await names({ types: "Organisation", policy: "blacklist", support: "1" })).toEqual(["Mercury", "Wembley"]);
  expect(await names({ types: "a".repeat(500_000) })).toBeUndefined();
  expect(await names({ confidence: "1" })).toBeUndefined();
  expect((await call("/rest/spot?text=nothing")).body).toEqual({ annotation: { "@text": "nothing" } });
  for (const [field, value] of Object.entries({
    text: " ",
    url: "http://example.org",
    sparql: "ask {}",
    confidence: `${"1".repeat(500_000)}x`,
  })) {
    const { status, body } = await call("/rest/annotate", { form: { text: TEXT, [field]: value } });
    expect([status, body.field]).toEqual([400, field]);
  }
});

const contextOf = (text, uri = `http://example.org/d#char=0,${[...text].length}`) =>
  `<${uri}> a <${NIF}Context>; <${NIF}isString> ${JSON.stringify(text)} .`;

async function phrasesOf(body, headers = {}) {
  const reply = await call("/nif", { body, headers });
  const quads = new Parser({ format: "text/turtle" }).parse(reply.body);
  const value = (subject, name) =>
    quads.find((quad) => quad.subject.equals(subject) && quad.predicate.value === name)?.object.value;
  const having = (name) => quads.filter(({ predicate }) => predicate.value === name);
  return {
    texts: having(`${NIF}isString`).map(({ object }) => object.value),
    phrases: having(`${ITS}taIdentRef`).map(({ subject, object }) => ({
      phrase: subject.value,
      uri: object.value,
      start: Number(value(subject, `${NIF}beginIndex`)),
      end: Number(value(subject, `${NIF}endIndex`)),
      score: Number(value(subject, `${ITS}taConfidence`)),
      type: value(subject, `${ITS}taClassRef`),
    })),
  };
}

test("NIF without phrases gives the JSON API's links, and NIL as GERBIL knows it", async () => {
  const { texts, phrases } = await phrasesOf(contextOf(TEXT));
  expect(texts).toEqual([TEXT]);
  expect(phrases.map(({ uri, start, end, score }) => [idOf(uri), start, end, score])).toEqual(
    links.map(({ entity, start, end, score }) => [entity, start, end, score]),
  );
  expect(phrases[0].type).toBe("urn:sixhop:type:/person");
  expect(phrases.at(-1)!.uri).toBe("http://aksw.org/notInWiki/Tilda_Marsh");
  expect((await phrasesOf(contextOf("Dallas"))).phrases[0].phrase).not.toBe("http://example.org/d#char=0,6");
});

test("NIF's phrases are the mentions, in any order of triples, and their gold is not repeated", async () => {
  const triples = [
    contextOf("😀 Paris, Texas", "urn:a"),
    contextOf("Helen", "urn:b"),
    `<urn:s> a <${NIF}Sentence>; <${NIF}referenceContext> <urn:a>; <${NIF}beginIndex> 0; <${NIF}endIndex> 14 .`,
    ...[
      `<${NIF}referenceContext> <urn:a>`,
      `<${NIF}beginIndex> 9`,
      `<${NIF}endIndex> "14"`,
      `<${ITS}taIdentRef> <urn:gold>`,
    ].map((rest) => `<urn:p> ${rest} .`),
  ];
  await fc.assert(
    fc.property(fc.shuffledSubarray(triples, { minLength: triples.length }), async (shuffled) => {
      const { phrases } = await phrasesOf(shuffled.join("\n"), {
        "content-type": "application/x-turtle; charset=UTF-8",
      });
      expect(phrases.toSorted((a, b) => b.start - a.start)).toMatchObject([
        { phrase: "urn:p", uri: `${PREFIX}Texas`, start: 9, end: 14 },
        { uri: `${PREFIX}Helen_of_Troy` },
      ]);
    }),
    { numRuns: 10 },
  );
  const wrong = `${contextOf("Paris")} <urn:p> <${NIF}beginIndex> 0; <${NIF}endIndex> 5; <${NIF}anchorOf> "Lyon" .`;
  for (const [body, field] of [
    [wrong, "anchorOf"],
    ["<a> <b> .", "body"],
    ["<a> <b> <c> .", "isString"],
  ])
    expect(await call("/nif", { body })).toMatchObject({ status: 400, body: { field } });
});

test("any text and any id survive Turtle", async () => {
  const anyText = fc.string({
    unit: fc.oneof(fc.constantFrom(...'"\\\n<> #%'), fc.string({ unit: "binary", maxLength: 1 })),
  });
  await fc.assert(
    fc.property(anyText, async (text) => {
      expect((await phrasesOf(contextOf(`${text} Paris`))).texts).toEqual([`${text} Paris`]);
      const uri = entityUri({ id: text }, PREFIX);
      expect([idOf(uri), new Parser().parse(`<a> <b> <${uri}> .`)[0].object.value]).toEqual([text, uri]);
    }),
    { numRuns: 50 },
  );
  const entity = { id: "a b", url: "https://example.org/a b%2C", wikidata: "Q1" };
  expect(entityUri(entity, undefined)).toBe("https://example.org/a%20b%2C");
  expect(entityUri(entity, "http://www.wikidata.org/entity/")).toBe("http://www.wikidata.org/entity/Q1");
  expect(entityUri({ id: "a b", url: ODD.url }, undefined)).toBe("urn:sixhop:entity:a%20b");
});

test("reconciliation takes a query's type and properties into account", async () => {
  const queries = {
    bare: { query: " jordan ", limit: 2 },
    typed: { query: "Paris", type: "/person", type_strict: "should" },
    named: { query: "Paris", properties: [{ pid: "state", v: ["Texas", 7] }] },
    pinned: { query: "Mercury", properties: [{ pid: "band", v: { id: "Queen_band" } }] },
    unknown: { query: "Tilda Marsh" },
    wrongType: { query: "Dallas", type: ["/person"] },
    empty: { query: "" },
    constructor: { properties: [{ pid: "code", v: "x" }] },
  };
  const { body } = await call("/reconcile", { form: { queries: JSON.stringify(queries) } });
  const best = Object.entries(body).flatMap(([key, { result }]) => (result.length > 0 ? [[key, result[0].id]] : []));
  expect(Object.fromEntries(best)).toEqual({
    bare: "Jordan",
    typed: "Paris_of_Troy",
    named: "Paris_Texas",
    pinned: "Freddie_Mercury",
  });
  expect(Object.keys(body)).toEqual(Object.keys(queries));
  expect(body.bare.result.map(({ match }) => match)).toEqual([false, false]);
  expect(body.pinned.result[0]).toMatchObject({
    match: true,
    type: [{ id: "/person" }, { id: "/person/musician" }],
    features: expect.arrayContaining([{ id: "prior", value: expect.any(Number) }]),
  });
  for (const [json, field] of [
    ['{"q":{"limit":1}}', "queries.q"],
    ["[", "queries"],
  ])
    expect(await call("/reconcile", { form: { queries: json } })).toMatchObject({ status: 400, body: { field } });
});

test("the manifest's suggestions, previews and views work, and show the KB's text as text", async () => {
  const { versions, suggest, preview, view } = (await call("/reconcile")).body;
  const follow = (url, id) =>
    call(url.replace(/^http:\/\/[^/]+/, "").replace(/\{\{id\}\}|\$\{id\}/, encodeURIComponent(id)));
  const { service_url: service, service_path: path, flyout_service_path: flyout } = suggest.entity;
  expect(versions).toEqual(["0.2"]);
  expect((await follow(`${service}${path}?prefix={{id}}`, "zorb")).body.result).toMatchObject([{ id: ODD.id }]);
  const suggested = async (kind, prefix) =>
    (await follow(`${service}${suggest[kind].service_path}?prefix={{id}}`, prefix)).body.result.map(({ id }) => id);
  expect(await suggested("type", "CITY")).toEqual(["/location/city"]);
  expect(await suggested("property", "born in")).toEqual(["born in"]);
  const pages = [await follow(preview.url, ODD.id), await follow(view.url, ODD.id)];
  for (const html of [...pages.map(({ body }) => body), (await follow(service + flyout, ODD.id)).body.html]) {
    expect(html).toContain("&lt;script&gt;");
    expect(html).not.toMatch(/<script|<img/);
  }
  expect(pages[0].headers["content-security-policy"]).toContain("frame-ancestors http://127.0.0.1:3333");
  expect((await follow(view.url, "w")).headers.location).toBe("https://example.org/a%20b");
});
