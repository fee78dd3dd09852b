import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { beforeAll, expect, test } from "@jest/globals";
import { mffReadings } from "../../bench/cross-papers.ts";
import { importFiles, update } from "../../importers/index.ts";
import { cachePath } from "../../models/cache.ts";
import { CrossEncoder } from "../../models/cross/cross-encoder.ts";
import { locateStart } from "../../models/cross/start.ts";
import { findPython } from "../../models/finetune/python.ts";
import { fromCcks } from "../../src/documents/ccks.ts";
import { Linker, pack, type TrainReport, train } from "../../src/index.ts";
import { Draft } from "../../src/kb/draft.ts";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import { readManifest } from "../../src/kb/manifest.ts";
import { readTrained, readWeightsFile, withTrained } from "../../src/kb/weights-file.ts";
import { mffRanker } from "../../src/linking/cross/mff.ts";
import { findModel } from "../../src/linking/cross/model.ts";
import { descriptionOf } from "../../src/linking/cross/options.ts";
import { pull, push } from "../../src/neo4j.ts";
import { locateKb } from "../../src/sources/source.ts";
import { accuracyOf } from "../../src/training/cross/answers.ts";
import { fitMff } from "../../src/training/cross/calibration.ts";
import { shareRight } from "../support/duel.ts";
import { fromLines, scratch, sixhop } from "../support/fixtures.ts";
import { newUrl } from "../support/neo4j.ts";
import { ownQueue } from "../support/queue.ts";
import { corpus, files, model, newKb } from "./corpus.ts";

// A model this small is quickest on one thread.
process.env.OMP_NUM_THREADS = "1";

const python = findPython()!;
const [job, unbroken] = [join(scratch(), "job"), join(scratch(), "job")];
const json = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const documentsOf = (rows) => rows.map((row) => fromCcks(row, "ccks2020"));
const runScript = (folder) => promisify(execFile)(python, [join(folder, "finetune.py")], { env: process.env });
const reports: Record<string, TrainReport> = {};
let kb, resumedAt;

async function tune(profile, epochs, ...flags) {
  const options = ["--dev", files.dev, "--model", model, "--learning-rate", "0.005", "--epochs", String(epochs)];
  const { stdout, stderr } = await sixhop([
    "train",
    files.train,
    "--kb",
    kb,
    "--profile",
    profile,
    ...options,
    ...flags,
  ]);
  if (!stdout) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Kills the script in its second epoch, and runs it again. */
async function runInterrupted(folder) {
  const child = spawn(python, [join(folder, "finetune.py")], { env: process.env });
  createInterface(child.stdout).on("line", (line) => line.includes("epoch 2") && child.kill("SIGKILL"));
  await once(child, "close");
  resumedAt = (await runScript(folder)).stdout.split("\n")[0];
}

beforeAll(async () => {
  kb = await newKb();
  const multitask = () => tune("multitask", 2, "--frozen", "0", "--fgm", "--job", job);
  reports.waiting = await multitask();
  cpSync(job, unbroken, { recursive: true });
  async function tuneOthers() {
    reports.mff = await tune("mff", 8);
    reports.accurate = await tune("accurate", 1);
  }
  await Promise.all([tuneOthers(), runInterrupted(job).then(() => runScript(unbroken))]);
  reports.multitask = await multitask();
});

const link = async (profile, ...flags) =>
  fromLines((await sixhop(["link", files.test, "--kb", kb, "--profile", profile, ...flags])).stdout);

test("mff learns DuEL's types, typed NIL and co-occurrence, and eval scores what link writes", async () => {
  const rows = await link("mff", "--explain");
  for (const kind of ["type", "nil"])
    expect([kind, shareRight(corpus, rows, corpus.cases[kind]) >= 0.9]).toEqual([kind, true]);
  const supported = corpus.cases.cooccurrence.filter((id) => {
    const [{ ranking }] = rows[id - 1].mention_data;
    const [closest] = ranking.toSorted((a, b) => b.signals.cooccurrence - a.signals.cooccurrence);
    return closest.entity === corpus.gold[id - 1].mention_data[0].kb_id;
  });
  expect(supported.length / corpus.cases.cooccurrence.length).toBeGreaterThan(0.8);
  const labels = (some) => some.flatMap(({ mention_data }) => mention_data.map(({ kb_id }) => kb_id));
  const right = labels(rows).filter((label, i) => label === labels(corpus.gold)[i]);
  const { ccks } = JSON.parse((await sixhop(["eval", files.gold, "--kb", kb, "--profile", "mff"])).stdout);
  expect(ccks.f1).toBeCloseTo(right.length / labels(rows).length);
});

test("without co-occurrence or type, mff fails the cases that need it", async () => {
  const rowsOf = (kind) => corpus.gold.filter(({ text_id }) => corpus.cases[kind].includes(text_id));
  const [dev, ...tests] = await mffReadings(kb, [corpus.dev, rowsOf("type"), rowsOf("cooccurrence")].map(documentsOf));
  // The match learns types too. So here it only tells NIL from the entities.
  for (const [{ options }] of [dev, ...tests].flat()) {
    const best = options.find(({ option }) => option)?.signals.match;
    for (const { option, signals } of options) if (option) signals.match = best!;
    options.sort((a, b) => (a.option?.id ?? "").localeCompare(b.option?.id ?? ""));
  }
  const solvedWithout = (signal) => {
    const rank = mffRanker(fitMff(dev, 1, [signal]));
    return tests.map((answers) => accuracyOf(answers, rank) >= 0.9);
  };
  expect(solvedWithout("type")).toEqual([false, true]);
  expect(solvedWithout("cooccurrence")).toEqual([true, false]);
});

test("multitask's type head types a NIL", async () => {
  expect(shareRight(corpus, await link("multitask"), corpus.cases.nil)).toBeGreaterThanOrEqual(0.9);
});

test("accurate trains balanced too, and is no worse on the development documents", async () => {
  const [balanced, accurate] = await Promise.all(
    ["balanced", "accurate"].map(
      async (profile) =>
        JSON.parse((await sixhop(["eval", files.dev, "--kb", kb, "--profile", profile])).stdout).accuracyAll,
    ),
  );
  expect(readWeightsFile(kb, readManifest(kb))).toBeDefined();
  expect(accurate).toBeCloseTo(reports.accurate.after!);
  expect(accurate).toBeGreaterThanOrEqual(balanced);
});

test("accurate changes the close calls of balanced, and no others", async () => {
  const copy = join(scratch(), "kb");
  cpSync(kb, copy, { recursive: true });
  // The package's weights leave some calls close, and this combination is sure to use the cross-encoder.
  await Draft.using(copy, async (draft) => {
    const trained = readTrained(copy, draft.current);
    const saved = { ...JSON.parse(String(trained.get("accurate.json"))), settings: { belief: 1, match: 1, bias: 0 } };
    trained.set("accurate.json", Buffer.from(JSON.stringify(saved))).delete("weights.json");
    draft.commit(await withTrained(draft, draft.current!, trained));
  });
  const linker = await Linker.open(copy, { threads: 1 });
  const document = { text: corpus.gold[6].text, mentions: documentsOf(corpus.gold)[6].mentions };
  document.mentions[1].pin = document.mentions[1].entity;
  const [[open, sure], after] = [
    (await linker.link(document, { explain: true })).mentions,
    (await linker.link(document, { explain: true, profile: "accurate" })).mentions,
  ];
  await linker.close();
  expect(after[1]).toEqual(sure);
  const [first, second] = after[0].ranking!;
  const [a, b] = [first.signals!, second.signals!];
  expect([a.balanced, b.balanced]).toContain(open.ranking![0].score);
  expect(Math.log(first.score / second.score)).toBeCloseTo(Math.log(a.balanced / b.balanced) + a.match - b.match, 1);
});

test.each(["mff", "multitask"] as const)("ONNX gives the scores that PyTorch gave, for %s", async (profile) => {
  const cached = readdirSync(cachePath("jobs")).map((key) => cachePath("jobs", key));
  const folder =
    profile === "mff"
      ? cached.find((own) => existsSync(join(own, "result.json")) && json(own, "result.json").checks[0].type)!
      : job;
  const { checks } = json(folder, "result.json");
  const [document] = documentsOf(corpus.dev);
  const { encoders, descriptions } = await KnowledgeBase.using(kb, async (opened) => {
    const tuned = findModel(opened, profile)!;
    const start = await locateStart(tuned.start);
    const senses = corpus.kb.filter(({ subject }) => subject === document.mentions[0].text);
    return {
      encoders: [await CrossEncoder.open(start, tuned, "float32"), await CrossEncoder.open(start, tuned)],
      // The gold entity is the first, and then come its rivals.
      descriptions: [...senses.map(({ subject_id }) => opened.entityById(subject_id)!), null].map((option) =>
        descriptionOf(option, "zh"),
      ),
    };
  });
  for (const [i, encoder] of encoders.entries()) {
    const query = encoder.sequences.text(document.text, document.mentions[0]);
    const found = { match: [] as number[], type: [] as number[], types: [...(await encoder.types(query))] };
    for (const description of descriptions) {
      found.match.push(await encoder.match(query, description));
      if (profile === "mff")
        found.type.push(encoder.heads.typeMatch(await encoder.typeVector(query), await encoder.describe(description)));
    }
    await encoder.close();
    const expected = { type: [], ...checks[0], ...checks.find(({ types }) => types) };
    const [ours, theirs] = [found, expected].map(({ match, type, types }) => [...match, ...type, ...types]);
    expect(ours).toHaveLength(theirs.length);
    expect(Math.max(...theirs) - Math.min(...theirs)).toBeGreaterThan(3);
    expect(Math.max(...ours.map((logit, at) => Math.abs(logit - theirs[at])))).toBeLessThan([0.02, 0.6][i]);
  }
});

test("a job waits for its script, and one that was killed goes on to the same weights", () => {
  expect(reports.waiting).toMatchObject({ isSaved: false, job });
  expect(reports.multitask).toMatchObject({ isSaved: true, device: json(job, "result.json").device });
  expect(resumedAt).toMatch(/epoch 2/);
  const [resumed, whole] = [job, unbroken].map((folder) => readFileSync(join(folder, "tuned.safetensors")));
  expect(resumed.equals(whole)).toBe(true);
});

test("negatives are drawn anew each epoch", async () => {
  const code = `import finetune, json
job = json.load(open("job.json")) | {"types": []}
for epoch in (0, 1):
    print(sorted((e["ids"], e["drawn"]) for _, batch in finetune.steps_of(job, epoch) for e in batch))`;
  const [first, second] = (await promisify(execFile)(python, ["-c", code], { cwd: job })).stdout.split("\n");
  expect(first.length).toBeGreaterThan(1000);
  expect(second).not.toBe(first);
});

test.each(["mff", "multitask", "accurate"] as const)(
  "%s keeps pins and given candidates, alone as in a batch",
  async (profile) => {
    const documents = documentsOf(corpus.gold);
    const [{ text, mentions }] = documents;
    const [{ start, end }] = mentions;
    const linker = await Linker.open(kb, { threads: 1 });
    const first = async (fields) =>
      (await linker.link({ text, mentions: [{ start, end, ...fields }] }, { profile, topK: 9 })).mentions[0];
    const alone = await linker.link(documents[6], { profile, explain: true });
    expect(await first({ pin: "10001" })).toMatchObject({ entity: "10001", score: 1 });
    expect(await first({ candidates: ["10002", "x"] })).toMatchObject({
      ranking: [{ entity: "10002" }],
      unknownCandidates: ["x"],
    });
    expect(await first({ candidates: [] })).toMatchObject({ entity: null, score: 1 });
    expect((await linker.link(text, { profile })).mentions).toMatchObject([{ start, end }]);
    const batch = await Promise.all(
      documents.slice(0, 10).map((document) => linker.link(document, { profile, explain: true })),
    );
    await linker.close();
    expect(batch[6]).toEqual(alone);
  },
);

const trainedIn = async (source) => {
  const directory = await locateKb(source);
  return Array.from(readTrained(directory, readManifest(directory)), ([file, content]) => [
    file,
    content.toString("base64"),
  ]);
};

test("models outlive updates, imports and other training, travel to a worker, and go with --reset", async () => {
  const [copy, packed, pulled, neo4j] = [
    join(scratch(), "kb"),
    join(scratch(), "kb.pack"),
    join(scratch(), "kb"),
    newUrl(),
  ];
  cpSync(kb, copy, { recursive: true });
  const all = await trainedIn(kb);
  expect(all).toHaveLength(7);
  await train([files.train], copy, { dev: [files.dev] });
  await update([{ id: "x", name: "其他" }], copy);
  await importFiles([files.kb], copy, { encoder: "none" });
  await pack(copy, packed);
  await push(copy, { neo4j });
  await pull(pulled, { neo4j });
  for (const source of [copy, packed, neo4j, pulled]) expect(await trainedIn(source)).toEqual(all);
  expect(readManifest(pulled).version).toBe(readManifest(copy).version);
  await expect(push(await newKb(), { neo4j })).rejects.toThrow("that this KB lacks");

  const { start, run } = await ownQueue();
  start(["worker", "--kb", neo4j, "--threads", "1"]);
  expect(fromLines((await run(["submit", files.test, "--profile", "mff", "--wait"])).stdout)).toEqual(
    await link("mff"),
  );

  await train([], neo4j, { reset: true });
  await pull(pulled, { neo4j });
  for (const source of [neo4j, pulled]) expect(await trainedIn(source)).toEqual([]);
});
