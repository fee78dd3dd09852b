import type { Document, LinkedDocument, LinkedMention, RankedCandidate } from "../../../src/documents/document.ts";
import type { Span } from "../../../src/text/offsets.ts";
import { link } from "./api.ts";
import type { Editor } from "./context.ts";
import { asGiven, type Correction, corrected, isCorrected, keyOf, withSpan } from "./corrections.ts";
import { Latest } from "./latest.ts";

export interface Outcome {
  linked: LinkedDocument;
  isNewText: boolean;
  /** The mentions that the linker now answers otherwise, though the user left them alone. */
  relinked: LinkedMention[];
  added?: Span;
}

export interface Listener {
  onStart(): void;
  onLinked(outcome: Outcome): void;
  onError(error: Error): void;
}

/** One text with the user's corrections, which is linked again after each. */
export class Session implements Editor {
  readonly #listener: Listener;
  readonly #latest = new Latest();
  readonly #rankings = new Map<string, RankedCandidate[]>();
  #profile = "";
  #shown: LinkedDocument | undefined;
  /** What was last sent. A correction builds on it, so that none is lost while a reply is on its way. */
  #sent: Document | undefined;
  #isEdited = false;
  #isSaved = false;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get text(): string | undefined {
    return this.#shown?.text;
  }

  get hasUnsavedWork(): boolean {
    return this.#isEdited && !this.#isSaved;
  }

  markSaved(): void {
    this.#isSaved = true;
  }

  /** The same text keeps its corrections. */
  link(text: string, profile: string): void {
    this.#profile = profile;
    this.#send(text === this.text && this.#isEdited ? this.#draft() : { text });
  }

  correct(spans: Span[], correction: Correction): void {
    const { text, mentions = [] } = this.#draft();
    this.#send({ text, mentions: corrected(mentions, spans, correction) });
  }

  add(span: Span): void {
    const { text, mentions = [] } = this.#draft();
    this.#send({ text, mentions: withSpan(mentions, span) }, span);
  }

  formerRanking(mention: LinkedMention): RankedCandidate[] {
    return this.#rankings.get(keyOf(mention)) ?? [];
  }

  #draft(): Document {
    const { text, mentions } = this.#shown!;
    return this.#sent?.mentions ? this.#sent : { text, mentions: asGiven(mentions) };
  }

  #send(document: Document, added?: Span): void {
    this.#sent = document;
    if (document.mentions) [this.#isEdited, this.#isSaved] = [true, false];
    this.#listener.onStart();
    this.#latest.run(
      (signal) => link(document, this.#profile, signal),
      (linked) => {
        this.#isEdited = document.mentions !== undefined;
        this.#listener.onLinked({ ...this.#take(linked), added });
      },
      (error) => {
        this.#sent = undefined;
        this.#listener.onError(error);
      },
    );
  }

  #take(linked: LinkedDocument): Outcome {
    const isNewText = linked.text !== this.text;
    const answers = (mentions: LinkedMention[]): LinkedMention[] => mentions.filter((mention) => !isCorrected(mention));
    const before = new Map(answers(isNewText ? [] : this.#shown!.mentions).map((old) => [keyOf(old), old.entity]));
    if (isNewText) this.#rankings.clear();
    const free = answers(linked.mentions);
    for (const mention of free) this.#rankings.set(keyOf(mention), mention.ranking ?? []);
    this.#shown = linked;
    const relinked = free.filter(
      (mention) => before.has(keyOf(mention)) && before.get(keyOf(mention)) !== mention.entity,
    );
    return { linked, isNewText, relinked };
  }
}
