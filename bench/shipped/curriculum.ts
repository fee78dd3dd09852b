import { seededRandom } from "../../models/random.ts";
import { KnowledgeBase } from "../../src/kb/knowledge-base.ts";
import type { Entity } from "../../src/kb/records.ts";
import { NO_BLINDFOLD } from "../../src/linking/learned/blindfold.ts";
import { WideFinder } from "../../src/linking/learned/wide-finder.ts";
import { TITLES } from "../../src/text/english.ts";
import { hashOf } from "../../src/text/terms.ts";
import { Course, type Example } from "../../src/training/course.ts";
import { ownLinks, withSomeHidden } from "../../src/training/own-links.ts";
import { sightingsIn } from "../../src/training/unlabelled.ts";
import type { Workspace } from "../workspace.ts";
import { homonymEntities, teamEntities } from "./derived-kbs.ts";
import { Encyclopedia } from "./encyclopedia.ts";
import {
  asTyped,
  lowerCased,
  sentencesOf,
  titleCased,
  withoutSomeNils,
  withSkippedNames,
  withTraps,
} from "./rewrites.ts";
import { homonymSets, sensesOf, shortNamesOf } from "./senses.ts";
import { terseKb, terseSenses } from "./terse-senses.ts";

const TEAM_DOCUMENTS = 24;
/** The links from a text that make it one of an entity's names. */
const WELL_KNOWN = 4;
/** Lists of results name far more strangers than most text does, so this share of the news's NIL labels is left out. */
const DROPPED_NILS = 0.35;
const ARTICLES = 3000;
const REMARKS = 3600;
const SENSE_KBS = 56;
const SHORT_NAME_KBS = 28;
const TERSE_ROUNDS = 3;

type Pair = [training: Example[], heldOut: Example[]];

/** One of each `n` items, from the one at `offset`. */
const every = <Item>(items: Item[], n: number, offset = 0): Item[] => items.filter((_, i) => i % n === offset);

/** The courses that the package's weights learn from: several kinds of text, on several kinds of KB. */
export class Curriculum {
  /** By what they stand for. */
  readonly courses = new Map<string, Course[]>();
  /** Those in which every name is marked. */
  readonly forDetector: Course[] = [];
  readonly #workspace: Workspace;
  readonly #random = seededRandom(1);
  readonly #opened: KnowledgeBase[] = [];

  private constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  static async of(workspace: Workspace): Promise<Curriculum> {
    const curriculum = new Curriculum(workspace);
    await curriculum.#addNews();
    for (const wiki of ["chess", "gan"]) await curriculum.#addWiki(wiki);
    await curriculum.#addTerseSenses();
    await curriculum.#addFinance();
    return curriculum;
  }

  /** The courses of a name, with one of each `n` of their examples. */
  named(name: string, n = 1): Course[] {
    return this.courses
      .get(name)!
      .map(({ kb, training, heldOut, weight }) =>
        Object.assign(new Course(kb, every(training, n), every(heldOut, Math.ceil(n / 2))), { weight }),
      );
  }

  async close(): Promise<void> {
    for (const kb of this.#opened) await kb.close();
  }

  async #open(name: string, entities?: Entity[], language?: string): Promise<KnowledgeBase> {
    this.#opened.push(
      KnowledgeBase.open(
        await (entities ? this.#workspace.kbOf(`derived/${name}`, entities, language) : this.#workspace.kb(name)),
      ),
    );
    return this.#opened.at(-1)!;
  }

  #add(name: string, kb: KnowledgeBase, [training, heldOut]: Pair, weight = 1): Course {
    const course = Object.assign(new Course(kb, training, heldOut), { weight });
    this.courses.getOrInsert(name, []).push(course);
    return course;
  }

  async #labelled(name: string, training: string, heldOut: string): Promise<Pair> {
    const read = async (file: string): Promise<Example[]> => (await this.#workspace.documents(name, file)) as Example[];
    return [await read(training), await read(heldOut)];
  }

  async #addNews(): Promise<void> {
    const [open, stripped] = [await this.#open("open"), await this.#open("stripped")];
    const finder = new WideFinder(open);
    const plain = (await this.#labelled("open", "aida-train", "aida-testa")).map((some) =>
      some.map((example) => this.#cleaned(open, finder, example)),
    ) as Pair;
    const random = seededRandom(2);
    const news = plain.map((some) =>
      some.map((example, i) => withoutSomeNils(i % 2 ? asTyped(example) : example, DROPPED_NILS, random)),
    );
    const both = (choose: (examples: Example[]) => Example[], source = news): Pair => source.map(choose) as Pair;
    const sentences = (examples: Example[]): Example[] => examples.flatMap(sentencesOf).map(asTyped);
    const whole = this.#add(
      "news",
      open,
      both((all) => all),
    );
    this.#add(
      "sentences",
      open,
      both((all) => sentences(every(all, 4, 1)), plain),
    );
    const lower = this.#add(
      "lower case",
      open,
      both((all) => every(all, 12, 3).map(lowerCased)),
    );
    this.#add(
      "given",
      open,
      both((all) => every(all, 8, 2).map((example) => this.#withCandidates(open, example))),
    );
    const bare = this.#add(
      "stripped",
      stripped,
      both((all) => every(all, 4)),
    );
    this.#add(
      "given",
      stripped,
      both((all) => every(all, 8, 7).map((example) => this.#withCandidates(stripped, example))),
    );
    // As if the unambiguous names of the other documents had been found: those that are written in full.
    const isInFull = ({ text }: Example, { start, end, entity }: Example["mentions"][number]): boolean =>
      stripped.entityById(entity ?? "")?.name === text.slice(start, end);
    const others = news[0]
      .filter((_, i) => i % 4 !== 2)
      .map((example) => ({ ...example, mentions: example.mentions.filter((mention) => isInFull(example, mention)) }));
    this.#add(
      "sighted",
      stripped,
      both((all) => every(all, 4, 2)),
    ).sightings = sightingsIn(stripped, others);
    const marked = (source: Pair): Pair => both((all) => all.map(withSkippedNames), source);
    const headlines = new Course(open, ...both((all) => sentences(every(all, 8, 5)).map(titleCased), marked(plain)));
    for (const { kb, training, heldOut } of [whole, bare])
      this.forDetector.push(new Course(kb, ...marked([training, heldOut])));
    this.forDetector.push(lower, headlines);

    for (const course of [...this.courses.values()].flat()) course.foreignShare = 0.3;
    await this.#addTeams(open, plain);
    this.#addEncyclopedia(open);
    await this.#addSenses(open);
  }

  #addEncyclopedia(open: KnowledgeBase): void {
    const encyclopedia = new Encyclopedia(open, seededRandom(1));
    const split = (examples: Example[]): Pair => [examples.filter((_, i) => i % 6 > 0), every(examples, 6)];
    const [articles, remarks] = [encyclopedia.articles(ARTICLES), encyclopedia.remarks(REMARKS)];
    this.#add("articles", open, split(articles), 2);
    this.#add("remarks", open, split(remarks), 2);
    // A run of capitals that names nothing known may be several names, and a title is no part of one.
    const isMarked = ({ text, mentions }: Example): boolean =>
      mentions.every(({ start, end, entity }) => {
        const words = text.slice(start, end).toLowerCase().split(" ");
        return words.length === 1 || (entity && !TITLES.has(words[0]));
      });
    this.forDetector.push(new Course(open, ...split([...articles, ...remarks].filter(isMarked))));
  }

  async #addTeams(open: KnowledgeBase, news: Pair): Promise<void> {
    for (const [part, all] of news.entries()) {
      for (let team = 0; (team + 1) * TEAM_DOCUMENTS <= all.length; team++) {
        const random = seededRandom(100 * part + team + 1);
        const documents = all.slice(team * TEAM_DOCUMENTS).slice(0, team % 3 === 0 ? TEAM_DOCUMENTS : 6);
        const entities = teamEntities(open, documents, random);
        const kb = await this.#open(`team-${part}-${team}`, entities, "en");
        const places = entities
          .filter(({ name, description }) => /^\p{L}+$/u.test(name) && !/company/.test(description ?? ""))
          .map(({ name }) => name);
        const examples = [...every(documents, 2), ...documents.flatMap(sentencesOf)]
          .map(asTyped)
          .map(({ text, mentions }) => {
            const known = mentions.map((mention) => ({
              ...mention,
              entity: mention.entity && !kb.has(mention.entity) ? null : mention.entity,
            }));
            return withTraps({ text, mentions: known }, places, random);
          });
        const course = this.#add("teams", kb, part ? [[], examples] : [examples, []]);
        course.foreignShare = 0.6;
        this.forDetector.push(course);
      }
    }
  }

  async #addSenses(open: KnowledgeBase): Promise<void> {
    const sets = homonymSets(open, seededRandom(1));
    for (let i = 0; i < SENSE_KBS; i++) {
      const [entities, examples] = sensesOf(open, sets.splice(0, i % 4 === 0 ? 240 : 30), seededRandom(i + 1));
      this.#add(
        "senses",
        await this.#open(`senses-${i}`, entities, "en"),
        i % 7 === 6 ? [[], examples] : [examples, []],
        2,
      );
    }
    for (let i = 0; i < SHORT_NAME_KBS; i++) {
      const [entities, examples] = shortNamesOf(open, i % 2 === 0 ? 20 : 120, seededRandom(i + 1));
      this.#add(
        "short names",
        await this.#open(`short-names-${i}`, entities, "en"),
        i % 7 === 6 ? [[], examples] : [examples, []],
        4,
      ).foreignShare = 0.3;
    }
  }

  /**
   * Most NIL labels on an entity's very name are slips, such as "Turkey" or "EU", and would teach the ranker to doubt
   * what is plain. So most are left without a label, and their surnames with them.
   */
  #cleaned(kb: KnowledgeBase, finder: WideFinder, { text, mentions }: Example): Example {
    const isName = (key: string): boolean =>
      finder
        .find(key, NO_BLINDFOLD)
        .some(
          ({ entity, evidence }) =>
            kb.folding.key(entity.name) === key || evidence.links + evidence.looseLinks >= WELL_KNOWN,
        );
    const keyOf = ({ start, end }: Example["mentions"][number]): string => kb.folding.key(text.slice(start, end));
    const nils = new Set(mentions.filter(({ entity }) => entity === null).map(keyOf));
    const isSurname = (key: string): boolean => [...nils].some((other) => other.endsWith(` ${key}`));
    const slips = [...nils].filter((key) => !isSurname(key) && isName(key) && this.#random() < 0.85);
    const isSlip = (key: string): boolean => slips.some((slip) => slip === key || slip.endsWith(` ${key}`));
    return {
      text,
      mentions: mentions.map((mention) =>
        mention.entity === null && isSlip(keyOf(mention)) ? { ...mention, entity: undefined } : mention,
      ),
    };
  }

  /** A user's own candidates hold the right one, however it is named, unless there is none. */
  #withCandidates(kb: KnowledgeBase, { text, mentions }: Example): Example {
    const finder = new WideFinder(kb);
    const byText = new Map<string, string[]>();
    const chosen = mentions.filter(({ entity }) => entity !== null || this.#random() < 0.15);
    return {
      text,
      mentions: chosen.map((mention) => {
        const written = text.slice(mention.start, mention.end);
        if (!byText.has(written))
          byText.set(
            written,
            finder
              .find(written, NO_BLINDFOLD)
              .filter((_, i) => this.#random() < 2 / (i + 3))
              .map(({ entity }) => entity.id),
          );
        return { ...mention, candidates: [...byText.get(written)!, ...(mention.entity ? [mention.entity] : [])] };
      }),
    };
  }

  async #addWiki(name: string): Promise<void> {
    const kb = await this.#open(name);
    const pages = ownLinks(kb).slice(0, 1400);
    const pair = [pages.slice(0, 1200).flat(), pages.slice(1200).flat()];
    this.#add(name, kb, pair.map((examples) => withSomeHidden(kb, examples, 0.12, this.#random)) as Pair, 0.6);
    for (const [part, examples] of pair.entries()) {
      const [entities, relabelled] = homonymEntities(kb, examples, seededRandom(part + 1));
      const homonyms = await this.#open(`${name}-homonyms-${part}`, entities, kb.manifest.language);
      const hidden = withSomeHidden(homonyms, relabelled, 0.04, this.#random);
      this.#add(`${name} homonyms`, homonyms, part ? [[], hidden] : [hidden, []], 1.5);
    }
  }

  async #addTerseSenses(): Promise<void> {
    const gan = await this.#open("gan");
    for (let round = 0; round < TERSE_ROUNDS; round++) {
      const random = seededRandom(round + 1);
      const senses = terseSenses(gan, random);
      for (const part of [0, 1]) {
        const own = senses.filter(({ name }) => Number(hashOf(name) % 5 === 0) === part);
        const [entities, examples] = terseKb(own, random);
        const kb = await this.#open(`terse-${round}-${part}`, entities, "zh");
        this.#add("terse senses", kb, part ? [[], examples] : [examples, []], 1.5);
      }
    }
  }

  async #addFinance(): Promise<void> {
    // That set was made of the names that are most often ordinary words, so it has far more NIL than a user's text.
    const balanced = (examples: Example[]): Example[] =>
      examples.filter(({ mentions }, i) => mentions[0]?.entity !== null || i % 4 === 0);
    const [training, heldOut] = (await this.#labelled("finance", "train", "dev")).map(balanced);
    this.#add("finance", await this.#open("finance"), [every(training, 3), heldOut], 0.6);
  }
}
