import { join } from "node:path";
import type { Document } from "../src/documents/document.ts";
import { Linker, type Profile } from "../src/index.ts";
import { PROFILES } from "../src/linking/profiles.ts";
import { tuned } from "./cross-runs.ts";
import { queued } from "./queued.ts";
import { figure, sixhop, startTable, timed } from "./report.ts";
import { linkInBatches, withServer } from "./served.ts";
import { cycled, generatedSentences, joinedTo, sentencesOf, writeInput } from "./texts.ts";
import { cacheWithoutVectors } from "./vector-cache.ts";
import type { Workspace } from "./workspace.ts";

/** Each work is cut to what one thread links in about this long. The default keeps the suite near a quarter of an hour. */
const SECONDS = Number(process.env.SIXHOP_BENCH_SECONDS ?? 3);
const ARTICLE_LENGTH = 1300;

type Work = [label: string, documents: Document[]];

interface Setting {
  label: string;
  kb: string;
  sentences: Document[];
  profiles: readonly Profile[];
}

async function* settingsOf(workspace: Workspace): AsyncIterable<Setting> {
  const english = sentencesOf(await workspace.documents("open", "aida-train"));
  const profiles = ["prior", "fast", "bsaed", "balanced", "accurate"] as const;
  yield { label: "English, `open`", kb: await workspace.kb("open"), sentences: english, profiles };

  for (const name of ["baike-mff", "baike-multitask"] as const) await tuned(workspace, name);
  const chinese = sentencesOf(await workspace.documents("baike-senses", "train"));
  const { directory } = await tuned(workspace, "baike-accurate");
  yield { label: "Chinese, `baike-senses`, trained", kb: directory, sentences: chinese, profiles: PROFILES };

  const full = await workspace.kb("full");
  const sentences = await generatedSentences(full, 30_000);
  yield { label: "Generated text, `full`", kb: full, sentences, profiles: ["fast", "balanced"] };
}

const lengthOf = (documents: Document[]): number => documents.reduce((sum, { text }) => sum + text.length, 0);

async function linkAll(linker: Linker, documents: Document[], profile: Profile): Promise<void> {
  for await (const result of linker.linkAll(documents, { profile }))
    if (!("mentions" in result)) throw new Error(result.error);
}

/** About how many characters one thread links in `SECONDS`. */
async function affordable({ kb, sentences }: Setting, profile: Profile): Promise<number> {
  const linker = await Linker.open(kb, { threads: 1 });
  await linker.link(sentences.at(-1)!, { profile });
  const start = performance.now();
  let length = 0;
  for (let i = 0; performance.now() - start < 700; i++)
    length += (await linker.link(sentences[i % sentences.length], { profile })).text.length;
  const seconds = (performance.now() - start) / 1000;
  await linker.close();
  return (length * SECONDS) / seconds;
}

function worksOf({ sentences }: Setting, length: number): Work[] {
  const articles = Math.min(10_000, Math.ceil(length / ARTICLE_LENGTH));
  const texts = Math.min(100_000, Math.ceil((length * sentences.length) / lengthOf(sentences)));
  const [long] = joinedTo(sentences, Math.min(1_000_000, Math.ceil(length)), 1);
  return [
    ["1 sentence", sentences.slice(100, 101)],
    [`${texts.toLocaleString("en-US")} sentences`, cycled(sentences, texts)],
    [`${articles.toLocaleString("en-US")} articles`, joinedTo(sentences, ARTICLE_LENGTH, articles)],
    [`1 text of ${long.text.length.toLocaleString("en-US")}`, [long]],
  ];
}

async function secondsOf(workspace: Workspace, kb: string, profile: Profile, documents: Document[]): Promise<number[]> {
  const [input, output] = [writeInput(workspace, documents), join(workspace.folder, "output.jsonl")];
  const args = [input, "--profile", profile, "-o", output];
  const command = async (env?: Record<string, string>): Promise<number> =>
    (await timed(() => sixhop(["link", ...args, "--kb", kb], env))).seconds;
  const hasVectors = ["bsaed", "balanced", "accurate"].includes(profile);
  const cold = hasVectors ? await command({ SIXHOP_CACHE: cacheWithoutVectors(join(workspace.folder, "cache")) }) : NaN;
  // Fills the vector cache.
  if (hasVectors) await command();

  const linker = await Linker.open(kb);
  await linker.link("", { profile });
  const library = await timed(() => linkAll(linker, documents, profile));
  await linker.close();
  const http = await withServer(["--kb", kb, "--profile", profile], (server) =>
    timed(() => linkInBatches(server, documents)),
  );
  return [library.seconds, await command(), (await queued(workspace, kb, args, [2])).seconds, http.seconds, cold];
}

async function timeWorks(
  workspace: Workspace,
  worksFor: (setting: Setting, profile: Profile) => Promise<Work[]>,
): Promise<void> {
  for await (const setting of settingsOf(workspace)) {
    const columns = ["profile", "work", "library", "command", "queue", "HTTP", "command, no cached vectors"];
    const row = startTable(`${setting.label} (seconds)`, columns);
    for (const profile of setting.profiles) {
      for (const [label, documents] of await worksFor(setting, profile)) {
        const seconds = await secondsOf(workspace, setting.kb, profile, documents);
        row(`\`${profile}\``, label, ...seconds.map((own) => (own ? figure(own) : "")));
      }
    }
  }
}

/** Every profile through every interface, on raw text. */
export const interfaces = (workspace: Workspace): Promise<void> =>
  timeWorks(workspace, async (setting, profile) => worksOf(setting, await affordable(setting, profile)));

/** `fast` on the most sentences and the longest text. */
export const largeInterfaces = (workspace: Workspace): Promise<void> =>
  timeWorks(workspace, async (setting, profile) => {
    if (profile !== "fast") return [];
    const [, sentences, , text] = worksOf(setting, Infinity);
    return [sentences, text];
  });
