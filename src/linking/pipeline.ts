import type { OnDownload } from "../../models/model-files.ts";
import type { Document, LinkedDocument } from "../documents/document.ts";
import { PathKernel } from "../graph/path-kernel.ts";
import type { KnowledgeBase } from "../kb/knowledge-base.ts";
import { BSAED, type BsaedSettings, type BsaedTools } from "./bsaed.ts";
import { CandidateFinder } from "./candidates.ts";
import { rankCollectively } from "./collective.ts";
import { MentionDetector } from "./detection/detector.ts";
import { resolveNames } from "./names.ts";
import type { LinkOptions } from "./options.ts";
import { linkedMention } from "./output.ts";
import { rankByPrior } from "./ranking.ts";
import type { TextSpace } from "./text-space.ts";
import { TfidfSpace } from "./tfidf-space.ts";

async function openTextSpace(kb: KnowledgeBase, onDownload?: OnDownload): Promise<TextSpace> {
  const { encoder, language } = kb.manifest;
  if (encoder === null) return new TfidfSpace(kb);
  const { Encoder } = await import("../../models/encoder.ts");
  const { DenseSpace } = await import("./dense-space.ts");
  return new DenseSpace(await Encoder.open(encoder, { onDownload }), language);
}

export interface PipelineOptions {
  onDownload?: OnDownload;
  /** For ablations. */
  settings?: BsaedSettings;
}

/** Text to mentions, to candidates, to signals, to links, on one thread. Every interface runs this. */
export class Pipeline {
  readonly #kb: KnowledgeBase;
  readonly #options: PipelineOptions;
  readonly #detector: MentionDetector;
  readonly #finder: CandidateFinder;
  #tools: Promise<BsaedTools> | undefined;

  constructor(kb: KnowledgeBase, options: PipelineOptions = {}) {
    this.#kb = kb;
    this.#options = options;
    this.#detector = new MentionDetector(kb);
    this.#finder = new CandidateFinder(kb);
  }

  /** Loads what a profile needs, which may mean a download. Calls made together share one attempt. */
  prepare({ profile }: LinkOptions): Promise<BsaedTools> | undefined {
    if (profile === "prior") return undefined;
    const { onDownload, settings = BSAED } = this.#options;
    return (this.#tools ??= openTextSpace(this.#kb, onDownload).then(
      (space) => ({ kernel: new PathKernel(this.#kb.graph), space, settings }),
      (error: unknown) => {
        this.#tools = undefined;
        throw error;
      },
    ));
  }

  /** Links a checked document. One call at a time. */
  async link(document: Document, options: LinkOptions): Promise<LinkedDocument> {
    const { text, mentions: given } = document;
    const detects = !given || options.detect;
    const mentions = detects ? this.#detector.detect(text, given?.filter(({ pin }) => pin !== undefined) ?? []) : given;
    const spans = resolveNames(this.#kb, this.#finder, text, mentions);
    const tools = await this.prepare(options);
    const explainer = options.explain ? new (await import("./explain.ts")).Explainer(this.#kb) : undefined;
    const rankings = tools && (await rankCollectively(text, spans, tools, explainer));
    const linked = spans.map((span, i) =>
      linkedMention(mentions[i], text, span.name, rankings?.get(span) ?? rankByPrior(span.name), options),
    );
    // A found mention without a candidate was only a guess at a short form.
    return { ...document, mentions: detects ? linked.filter(({ entity }) => entity !== null) : linked };
  }

  async close(): Promise<void> {
    await (await this.#tools)?.space.close();
  }
}
