// Reads and writes the NLP Interchange Format, as Turtle.
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { DataFactory, type Quad, type Quad_Object, type Quad_Subject, StreamParser, Writer } from "n3";
import { checkDocument } from "../../src/documents/check.ts";
import type { Document, LinkedMention } from "../../src/documents/document.ts";
import { InputError, messageOf } from "../../src/errors.ts";
import { byPosition, type Span } from "../../src/text/offsets.ts";
import { typeUri } from "./uris.ts";

const PREFIXES = {
  nif: "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
  itsrdf: "http://www.w3.org/2005/11/its/rdf#",
  xsd: "http://www.w3.org/2001/XMLSchema#",
};
const { nif: NIF, itsrdf: ITS, xsd: XSD } = PREFIXES;
const TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type";
/** Strings that give a text its structure, and name nothing. */
const STRUCTURES = new Set(["Sentence", "Paragraph", "Title", "Section", "Context"].map((name) => NIF + name));
/** Other requests get a turn after so many characters are read, or phrases written. */
const [READ_TURN, WRITE_TURN] = [65_536, 1000];

const namedNode = (uri: string): ReturnType<typeof DataFactory.namedNode> => DataFactory.namedNode(uri);

/** All that a request says of one subject. */
class Description {
  readonly quads: Quad[] = [];

  get subject(): Quad_Subject {
    return this.quads[0].subject;
  }

  values(predicate: string): string[] {
    return this.quads.filter((quad) => quad.predicate.value === predicate).map(({ object }) => object.value);
  }

  /** One of NIF's own properties. */
  get(name: string): string | undefined {
    return this.values(NIF + name)[0];
  }
}

/** A text, and the phrases that the request marks in it. `document` has them as its mentions, in the same order. */
export interface Context {
  description: Description;
  phrases: Description[];
  document: Document;
}

async function* piecesOf(text: string): AsyncIterable<Buffer> {
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += READ_TURN)
    yield await setImmediate(bytes.subarray(start, start + READ_TURN));
}

async function describe(turtle: string): Promise<Description[]> {
  const descriptions = new Map<string, Description>();
  const quads = Readable.from(piecesOf(turtle)).pipe(new StreamParser({ format: "text/turtle" }));
  try {
    for await (const quad of quads as AsyncIterable<Quad>) {
      if (!descriptions.has(quad.subject.id)) descriptions.set(quad.subject.id, new Description());
      descriptions.get(quad.subject.id)!.quads.push(quad);
    }
  } catch (error) {
    throw new InputError(`body: malformed Turtle (${messageOf(error).slice(0, 300)})`);
  }
  return [...descriptions.values()];
}

function spanOf(phrase: Description): Span {
  const [start, end] = ["beginIndex", "endIndex"].map((name) => {
    const value = phrase.get(name) ?? "";
    if (/^\d{1,9}$/.test(value)) return Number(value);
    throw new InputError(`${name}: expected a whole number for <${phrase.subject.value}>`);
  });
  return { start, end };
}

function contextOf(description: Description, phrases: Description[]): Context {
  const marked = phrases
    .map((phrase) => ({ phrase, ...spanOf(phrase), text: phrase.get("anchorOf") }))
    .sort(byPosition);
  const mentions = marked.length > 0 ? marked.map(({ start, end, text }) => ({ start, end, text })) : undefined;
  try {
    const document = checkDocument({ text: description.get("isString"), mentions }, "codePoints");
    return { description, phrases: marked.map(({ phrase }) => phrase), document };
  } catch (error) {
    const named = (_: string, place: string): string => `anchorOf: <${marked[Number(place)].phrase.subject.value}>`;
    throw new InputError(messageOf(error).replace(/^mentions\[(\d+)\]/, named));
  }
}

export async function readNif(turtle: string): Promise<Context[]> {
  const descriptions = await describe(turtle);
  const contexts = descriptions.filter((description) => description.get("isString") !== undefined);
  if (contexts.length === 0) throw new InputError("isString: expected a context with a nif:isString, found none");
  const phrases = new Map(contexts.map(({ subject }): [string, Description[]] => [subject.value, []]));
  for (const phrase of descriptions) {
    if (phrases.has(phrase.subject.value) || phrase.values(TYPE).some((type) => STRUCTURES.has(type))) continue;
    if ((phrase.get("beginIndex") ?? phrase.get("anchorOf")) === undefined) continue;
    const owner = contexts.length === 1 ? contexts[0].subject.value : phrase.get("referenceContext");
    if (!phrases.get(owner ?? "")?.push(phrase))
      throw new InputError(`referenceContext: <${phrase.subject.value}> names no context of this request`);
  }
  return contexts.map((context) => contextOf(context, phrases.get(context.subject.value)!));
}

/** A context's mentions, with their offsets in code points, and each one's entity as a URI. */
export type Answer = [context: Context, mentions: (LinkedMention & { uri: string })[]];

/** A name for a phrase that was found. The usual one is its context's own where it spans the whole text. */
function phraseNode(context: Quad_Subject, { start, end }: Span, taken: Set<string>): Quad_Subject {
  if (context.termType !== "NamedNode") return DataFactory.blankNode();
  const usual = `${context.value.replace(/#.*/, "")}#char=${start},${end}`;
  const uri = taken.has(usual) ? `${usual};${taken.size}` : usual;
  taken.add(uri);
  return namedNode(uri);
}

export async function writeNif(answers: Answer[]): Promise<string> {
  const writer = new Writer({ prefixes: PREFIXES });
  const typed = (value: number, type: string): Quad_Object => DataFactory.literal(String(value), namedNode(XSD + type));
  const say = (subject: Quad_Subject, predicate: string, object: Quad_Object): void =>
    writer.addQuad(subject, namedNode(predicate), object);
  const taken = new Set(answers.map(([{ description }]) => description.subject.value));
  let written = 0;
  for (const [{ description, phrases }, mentions] of answers) {
    const context = description.subject;
    writer.addQuads(description.quads);
    if (!description.values(TYPE).includes(`${NIF}Context`)) say(context, TYPE, namedNode(`${NIF}Context`));
    for (const [i, { start, end, text, uri, score, types }] of mentions.entries()) {
      const phrase = phrases.at(i)?.subject ?? phraseNode(context, { start, end }, taken);
      for (const type of ["RFC5147String", "String", "Phrase"]) say(phrase, TYPE, namedNode(NIF + type));
      say(phrase, `${NIF}referenceContext`, context);
      say(phrase, `${NIF}anchorOf`, DataFactory.literal(text));
      say(phrase, `${NIF}beginIndex`, typed(start, "nonNegativeInteger"));
      say(phrase, `${NIF}endIndex`, typed(end, "nonNegativeInteger"));
      say(phrase, `${ITS}taIdentRef`, namedNode(uri));
      say(phrase, `${ITS}taConfidence`, typed(score, "double"));
      for (const type of types) say(phrase, `${ITS}taClassRef`, namedNode(typeUri(type)));
      if (++written % WRITE_TURN === 0) await setImmediate();
    }
  }
  return new Promise((resolve) => writer.end((_, turtle: string) => resolve(turtle)));
}
