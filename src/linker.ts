import { availableParallelism } from "node:os";
import type { OnDownload } from "../models/model-files.ts";
import { checkDocument } from "./documents/check.ts";
import type { Document, FailedDocument, LinkedDocument } from "./documents/document.ts";
import { failureOf } from "./documents/read.ts";
import { InputError, KbError } from "./errors.ts";
import { KnowledgeBase } from "./kb/knowledge-base.ts";
import { checkOptions, type LinkOptions } from "./linking/options.ts";
import { bareMention, withOwnFields } from "./linking/output.ts";
import { Pipeline } from "./linking/pipeline.ts";
import { mapInOrder } from "./pool/in-order.ts";
import { Pool, workOf } from "./pool/pool.ts";
import { locateKb, type SourceOptions } from "./sources/source.ts";
import { inCurrentFormat } from "./sources/upgraded.ts";
import { checkThreads } from "./threads/crew.ts";

export interface LinkerOptions extends SourceOptions {
  /** The most threads to link on. The default is one for each core; 1 keeps all work on the calling thread. */
  threads?: number;
  /** Hears how far the encoder's download is, the first time that it is needed. */
  onDownload?: OnDownload;
}

/**
 * Links the names in text to the entities of one KB.
 *
 * @example
 * const linker = await Linker.open("kb");
 * const { mentions } = await linker.link("Paris is big.");
 * await linker.close();
 */
export class Linker {
  readonly #kb: KnowledgeBase;
  readonly #pool: Pool;
  #closing: Promise<void> | undefined;

  private constructor(kb: KnowledgeBase, pool: Pool) {
    this.#kb = kb;
    this.#pool = pool;
  }

  /** Opens the current version of a KB, and stays on it. `kb` is a directory, a Neo4j URL, or a pack's path or URL. */
  static async open(kb: string, options: LinkerOptions = {}): Promise<Linker> {
    checkThreads(options.threads ?? 1);
    return Linker.over(
      KnowledgeBase.open(await inCurrentFormat(await locateKb(kb, options), options.onProgress)),
      options,
    );
  }

  /** @internal For a version that is open already, and may no longer be the current one. */
  static over(kb: KnowledgeBase, { threads = availableParallelism(), onDownload }: LinkerOptions): Linker {
    return new Linker(kb, new Pool(kb, threads, new Pipeline(kb, { onDownload })));
  }

  /** @internal The same for a server, whose own thread must stay free to answer. */
  static offThread(kb: KnowledgeBase, threads: number): Linker {
    return new Linker(kb, new Pool(kb, threads));
  }

  /**
   * Links one text or document. Calls made together are spread over the threads. A `signal` takes back a call that is
   * still waiting for its turn.
   *
   * @example
   * await linker.link({ text: "Paris is big.", mentions: [{ start: 0, end: 5 }] }, { topK: 3 });
   */
  async link(input: string | Document, options: LinkOptions = {}, signal?: AbortSignal): Promise<LinkedDocument> {
    if (this.#closing) throw new KbError("this linker is closed");
    const document = checkDocument(typeof input === "string" ? { text: input } : input, "indexes");
    const mentions = await this.#pool.link(
      { text: document.text, mentions: document.mentions?.map(bareMention) },
      checkOptions(options),
      signal,
    );
    return { ...document, mentions: mentions.map((mention) => withOwnFields(mention, document.mentions)) };
  }

  /**
   * Links a stream of any length, and yields the results in its order. A bad document gives `{ id, error }`.
   *
   * @example
   * for await (const result of linker.linkAll(texts)) console.log(result);
   */
  async *linkAll(
    inputs: Iterable<string | Document> | AsyncIterable<string | Document>,
    options: LinkOptions = {},
  ): AsyncIterable<LinkedDocument | FailedDocument> {
    checkOptions(options);
    if (typeof inputs === "string")
      throw new InputError("expected a list of texts or documents, found one text; use link");
    yield* mapInOrder(
      inputs,
      (input) => workOf(typeof input === "string" ? input : String(input?.text)),
      (input) => this.link(input, options).catch((error: unknown) => failureOf(error, undefined, input).failure),
    );
  }

  /** Finishes the documents in hand, then frees the threads, the encoder and the KB. */
  close(): Promise<void> {
    return (this.#closing ??= this.#pool.close().finally(() => this.#kb.close()));
  }
}
