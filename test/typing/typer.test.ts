import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { describeTypes } from "../../cli/types-view.ts";
import { HEADS } from "../../models/typing/heads.ts";
import { Typer, trainTypes } from "../../src/index.ts";
import { withAncestors } from "../../src/kb/types.ts";
import { encoderName, openEncoder } from "../../src/typing/encoders.ts";
import { TypingModel } from "../../src/typing/model.ts";
import { encodeMentions } from "../../src/typing/passages.ts";
import { shippedModelOf, shippedTypingModel } from "../../src/typing/shipped.ts";
import { TypingTrainer } from "../../src/typing/trainer.ts";
import { file, fromLines, scratch, sixhop, toLines } from "../support/fixtures.ts";

const labelled = (text, name, ...types) => ({
  text,
  mentions: [{ start: text.indexOf(name), end: text.indexOf(name) + name.length, types }],
});

const TINY = [
  labelled("Jordan scored forty points.", "Jordan", "/person/athlete"),
  labelled("Jordan borders Syria.", "Jordan", "/location/country"),
  labelled("They swam across the Jordan.", "Jordan", "/location/water/river"),
  labelled("Nina Simone sang and marched.", "Nina Simone", "/person/artist", "/person/activist"),
  labelled("Ann", "Ann", "/person"),
];

const name = encoderName(undefined, "en");
const tinyFile = file("tiny.jsonl", toLines(TINY));
let encoder;
let examples;

beforeAll(async () => {
  encoder = await openEncoder(name);
  examples = [];
  for (const { text, mentions } of TINY)
    for await (const pair of encodeMentions(encoder, text, mentions)) examples.push(pair);
});
afterAll(() => encoder.close());

async function trained(options) {
  const trainer = new TypingTrainer({ name, graphKey: encoder.graphKey });
  for (const [{ types }, mention] of examples) trainer.add(mention, types);
  return (await trainer.train(options).finally(() => trainer.close())).model;
}

test.each(HEADS)("%s overfits a tiny set, and tags the same once saved and read again", async (head) => {
  const model = await trained({ head, epochs: 1 });
  const reloaded = TypingModel.fromJSON(JSON.parse(JSON.stringify(model)));
  for (const [{ types }, mention] of examples) {
    expect(model.choose(model.probabilities(mention))).toEqual(withAncestors(types).sort());
    expect(reloaded.probabilities(mention)).toEqual(model.probabilities(mention));
  }
});

test("the seed fixes the model, from files as from passes", async () => {
  const folder = scratch();
  await trainTypes([tinyFile], folder, { epochs: 1, seed: 5 });
  const saved = readFileSync(join(folder, "typing.json"), "utf8");
  expect(JSON.stringify(await trained({ epochs: 1, seed: 5 })) === saved).toBe(true);
  expect(JSON.stringify(await trained({ epochs: 1, seed: 6 })) === saved).toBe(false);
});

test("a long text is read in passages that hold their mentions", async () => {
  const text = `${"Rain fell on Lyon, 北京 and 𠮷野, unceasingly. ".repeat(60)}${" ".repeat(9000)}Lyon`;
  const spans = Array.from(text.matchAll(/Lyon|北京/g), ({ index, 0: { length } }) => ({
    start: index,
    end: index + length,
  }));
  const [found, passes] = [[] as unknown[], new Set()];
  for await (const [mention, { pass, text: passage, span }] of encodeMentions(encoder, text, spans.toReversed())) {
    expect(passage.slice(span.start, span.end)).toBe(text.slice(mention.start, mention.end));
    expect([pass.starts.includes(span.start), pass.ends.includes(span.end)]).toEqual([true, true]);
    found.push(mention);
    passes.add(pass);
  }
  expect(found).toEqual(spans);
  expect(passes.size).toBeLessThan(10);
});

test("the package's models type English and Chinese", async () => {
  const typer = await Typer.open();
  const typesOf = async (text, mention) => (await typer.tag(labelled(text, mention))).mentions[0].types;
  expect(await typesOf("She moved to the city of Lyon in 1990.", "Lyon")).toEqual(["/location", "/location/city"]);
  expect(await typesOf("The song was written by the singer Tilda Marsh.", "Tilda Marsh")).toContain("/person");
  const { stdout } = await sixhop(["types", "tag", "--text", "记者昨天采访了[[王小明]]先生。"]);
  expect(JSON.parse(stdout).mentions[0].types).toEqual(["/人"]);
  expect(await typesOf("a   b", "  ")).not.toEqual([]);
  await expect(typesOf("Она живёт в Москве.", "Москве")).rejects.toThrow("only English and Chinese");
  await typer.close();
  expect(shippedTypingModel(encoder)).toBe(shippedModelOf("en"));
  expect(shippedTypingModel({ graphKey: "another" })).toBeUndefined();
});

test("a model of another encoder or format, or a damaged one, is refused by name", async () => {
  const saved = shippedModelOf("en").toJSON();
  const open = (changes) => Typer.open(dirname(file("typing.json", JSON.stringify({ ...saved, ...changes }))));
  await expect(open({ encoder: { name, graphKey: "0123" } })).rejects.toThrow(
    `typing.json was made for another encoder: expected ${name} (0123), found ${name} (${encoder.graphKey})`,
  );
  await expect(open({ format: 99 })).rejects.toThrow("typing.json has typing model format 99");
  await expect(open({ types: saved.types.slice(1) })).rejects.toThrow("typing.json is damaged");
  await expect(Typer.open(scratch())).rejects.toThrow("holds no typing model");
});

test("too many types, or none, are refused before anything is encoded", async () => {
  const many = Array.from({ length: 1001 }, (_, i) => labelled("Ann", "Ann", `/t${i}`));
  const train = (documents) => trainTypes([file("a.jsonl", toLines(documents))], scratch(), { encoder: "no/such" });
  await expect(train(many)).rejects.toThrow("a.jsonl:1001: over the limit of 1000 types");
  await expect(train([labelled("Ann", "Ann")])).rejects.toThrow('has "types"');
});

test("the commands train, evaluate and tag", async () => {
  const model = join(scratch(), "model");
  const run = (args, options?) => sixhop(["types", ...args, "--model", model], options);
  const perfect = { mentions: 5, strictAccuracy: 1, macroF1: 1, microF1: 1 };
  const training = await run(["train", tinyFile, "--dev", tinyFile, "--head", "mfp", "--epochs", "2"]);
  expect(JSON.parse(training.stdout)).toMatchObject({ head: "mfp", types: 8, dev: perfect });
  expect(JSON.parse((await run(["eval", tinyFile])).stdout)).toEqual(perfect);

  const input = toLines([
    { id: "bad", text: "Ann", mentions: [{ start: 0, end: 4 }] },
    { id: 2, tokens: ["𠮷", "Jordan", "borders", "Syria", "."], mentions: [{ start: 1, end: 2, note: "kept" }] },
  ]);
  const tagging = await run(["tag", "-", "--text", "[[Jordan]] borders [[Syria]]."], { input });
  const [marked, failed, typed] = fromLines(tagging.stdout);
  expect(describeTypes(marked)).toMatch(
    /^Jordan borders Syria\.\n +0-6 +Jordan +\/location\/country [\d.]+\n +15-20 +Syria/,
  );
  expect(failed).toEqual({ id: "bad", error: expect.stringContaining(":1: mentions[0]: it ends past the end") });
  expect(typed).toMatchObject({ id: 2, mentions: [{ start: 2, end: 8, text: "Jordan", note: "kept" }] });
  expect(tagging.status).toBe(1);
});
