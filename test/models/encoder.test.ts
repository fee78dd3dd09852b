import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import { expect, test } from "@jest/globals";
import * as fc from "fast-check";
import { Encoder } from "../../models/encoder.ts";
import { locateModel } from "../../models/model-files.ts";
import { WordTokenizer } from "../../models/tokenizer.ts";
import { dot } from "../../models/vectors.ts";
import { file, scratch } from "../support/fixtures.ts";

const ENGLISH = "sentence-transformers/all-MiniLM-L6-v2";
const CHINESE = "google-bert/bert-base-chinese";
const TEXT = "Mercury's orbit, 0.39 AU wide, is the smallest around the Sun.";

async function using(model, options, work) {
  const encoder = await Encoder.open(model, options);
  return work(encoder).finally(() => encoder.close());
}

test("the graph that we build gives the vectors of a ready ONNX export", async () => {
  const run = async (encoder) => ({
    tokens: await encoder.tokenVectors(TEXT),
    vector: await encoder.embed(TEXT),
    key: encoder.key,
  });
  const ready = await using("Xenova/all-MiniLM-L6-v2", {}, run);
  const exact = await using(ENGLISH, { precision: "float32" }, run);
  const quantised = await using(ENGLISH, {}, run);
  expect(Math.max(...exact.tokens.last.map((value, i) => Math.abs(value - ready.tokens.last[i])))).toBeLessThan(1e-3);
  expect(dot(exact.vector, quantised.vector)).toBeGreaterThan(0.95);
  expect(exact.tokens.middle).toHaveLength(exact.tokens.ids.length * 384);
  expect(exact.tokens.middle).not.toEqual(exact.tokens.last);
  expect(new Set([ready.key, exact.key, quantised.key]).size).toBe(3);
});

test.each([
  [ENGLISH, "a rock singer", "the vocalist of a band", "a toxic liquid metal"],
  [CHINESE, "唐代的诗人", "宋朝的文学家", "生产电动汽车的公司"],
])("%s puts like texts together", async (model, ...texts) => {
  const [anchor, like, unlike] = await using(model, {}, (encoder) =>
    Promise.all(texts.map((text) => encoder.embed(text))),
  );
  expect(dot(anchor, like)).toBeGreaterThan(dot(anchor, unlike) + 0.2);
});

test.each([ENGLISH, CHINESE])("word by word, %s gets its tokenizer's own ids", async (model) => {
  const { folder } = await locateModel(model);
  const whole = new Tokenizer(JSON.parse(readFileSync(join(folder, "tokenizer.json"), "utf8")), {});
  const byWord = new WordTokenizer(folder);
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(..."李白，。$'-é3 \n😀", "un", "Apple", "believ"), maxLength: 40 }),
      (text) => {
        expect(byWord.tokenize(text, 512).ids).toEqual(whole.encode(text.toLowerCase()).ids);
      },
    ),
  );
  const { starts, ends } = byWord.tokenize("😀 李白 is here", 5);
  expect(starts.map((start, i) => "😀 李白 is here".slice(start, ends[i]))).toEqual(["", "😀", "李", "白", ""]);
});

test("a model that the builder does not know is refused by name", async () => {
  const { folder } = await locateModel(ENGLISH);
  const copy = scratch();
  for (const name of ["tokenizer.json", "model.safetensors"]) symlinkSync(join(folder, name), join(copy, name));
  file("config.json", readFileSync(join(folder, "config.json"), "utf8").replace('"gelu"', '"swish"'), copy);
  await expect(Encoder.open(copy)).rejects.toThrow("activation is swish; expected gelu");
});
