import { describePlace, InputError } from "../../errors.ts";
import { termsOf } from "../../text/terms.ts";
import type { Omissions } from "../build/report.ts";
import { entityText } from "../entity-text.ts";
import type { KnowledgeBase } from "../knowledge-base.ts";
import { withinLimits } from "../limits.ts";
import type { KbCounts } from "../manifest.ts";
import type { Alias, Entity } from "../records.ts";
import { type EntityRow, entityOfRow, entityRow, MAX_KEY_BYTES } from "../store.ts";
import { typePath } from "../types.ts";
import { AliasEditor, type Aliases } from "./alias-editor.ts";
import { changesOnlyLinks, joined, type PlacedEdit } from "./edit.ts";

/** What some edits have reached: the ids of entities, those of entities whose links differ, and match keys. */
export interface Touched {
  entities: Set<string>;
  sources: Set<string>;
  keys: Set<string>;
}

const textOf = (alias: string | Alias): string => (typeof alias === "string" ? alias : alias.text).toWellFormed();
const describe = ({ id, place }: PlacedEdit): string => id.slice(0, 100) + (place ? ` at ${describePlace(place)}` : "");

/** Makes edits in the overlay of a KB that nobody else has open. Each costs what it touches. */
export class Editor {
  readonly touched: Touched;
  readonly #kb: KnowledgeBase;
  readonly #aliases: AliasEditor;
  readonly #omissions: Omissions;
  readonly #counts: KbCounts;

  constructor(kb: KnowledgeBase, omissions: Omissions) {
    this.#kb = kb;
    this.#aliases = new AliasEditor(kb.tables, kb.folding);
    this.#omissions = omissions;
    this.#counts = { ...kb.manifest.counts };
    this.touched = { entities: new Set(), sources: new Set(), keys: this.#aliases.touched };
  }

  get counts(): KbCounts {
    return { ...this.#counts, aliases: this.#counts.aliases + this.#aliases.growth };
  }

  /** Makes the edits of one update. Links come last, so that they may name an entity of a later line. */
  apply(given: PlacedEdit[]): void {
    const { tables } = this.#kb;
    const edits = joined(given);
    const onlyLinks = edits.map(changesOnlyLinks);
    const numbers = edits.map((edit, i) =>
      edit.delete ? this.#delete(edit) : onlyLinks[i] ? undefined : this.#change(edit),
    );
    for (const [i, edit] of edits.entries()) {
      const number = tables.numberOf(edit.id);
      if (number !== undefined && (number === numbers[i] || onlyLinks[i])) this.#changeLinks(number, edit);
      else if (onlyLinks[i]) this.#leaveOut("links whose source is no entity", edit);
    }
  }

  #leaveOut(reason: string, edit: PlacedEdit): undefined {
    this.#omissions.add(reason, describe(edit));
  }

  #delete(edit: PlacedEdit): undefined {
    const { tables } = this.#kb;
    const number = tables.numberOf(edit.id);
    if (number === undefined) return this.#leaveOut("deletions of ids that the KB lacks", edit);
    for (const target of tables.neighbours("forward", number)) this.#link(number, target, false);
    for (const source of tables.neighbours("backward", number)) this.#link(source, number, false);
    this.#store(number, tables.row(number), undefined, new Map());
    return undefined;
  }

  #change(edit: PlacedEdit): number | undefined {
    const { tables } = this.#kb;
    const known = tables.numberOf(edit.id);
    if (known === undefined && (!edit.name || edit.isChange)) {
      // When an update is made again after an import, nobody is there to correct it.
      if (!edit.place) return this.#leaveOut("edits of ids that the KB lacks", edit);
      throw new InputError(
        `the KB has no id ${JSON.stringify(edit.id)}; to add an entity, give its "name" too`,
        edit.place,
      );
    }
    if (edit.place && edit.name && known !== undefined) edit.isChange = true;
    const old = known === undefined ? undefined : tables.row(known);
    const entity = withinLimits(this.#edited(old && entityOfRow(old), edit), (reason) => this.#leaveOut(reason, edit));
    if (!entity) return undefined;
    const number = known ?? tables.overlay.nodeCount++;
    const aliases: Aliases = old && edit.aliases === undefined ? this.#aliases.read(number, old[1]) : new Map();
    this.#editAliases(aliases, edit);
    const anchors = [...aliases.values()].reduce((sum, { count }) => sum + count, 0);
    this.#store(number, old, entityRow(entity, old?.[4] ?? 0, anchors), aliases);
    return number;
  }

  #edited(old: Entity | undefined, edit: PlacedEdit): Entity {
    const given = Object.entries(edit).filter(([, value]) => value !== undefined);
    const entity = { ...old, ...Object.fromEntries(given) } as Entity;
    const allowed = (edit.allow ?? []).map((text) => this.#kb.folding.key(text));
    const unwanted = new Set(edit.remove?.types?.map(typePath));
    const types = (entity.types ?? []).filter((type) => !unwanted.delete(typePath(type)));
    for (const type of unwanted)
      this.#omissions.add("removals of types and links that are not there", `${type} of ${describe(edit)}`);
    const forbidden = (entity.forbidden ?? []).filter((text) => !allowed.includes(this.#kb.folding.key(text)));
    return {
      ...entity,
      types: [...types, ...(edit.add?.types?.map(typePath) ?? [])],
      forbidden: [...forbidden, ...(edit.forbid ?? [])],
    };
  }

  #editAliases(aliases: Aliases, edit: PlacedEdit): void {
    const { folding } = this.#kb;
    const add = (alias: string | Alias): void => {
      const text = textOf(alias);
      const { count, occurrences } = typeof alias === "string" ? ({} as Partial<Alias>) : alias;
      if (this.#aliases.fits(text)) aliases.set(text, { count: count ?? aliases.get(text)?.count ?? 0, occurrences });
      else this.#leaveOut(`aliases that are blank or over ${MAX_KEY_BYTES} bytes`, edit);
    };
    edit.aliases?.forEach(add);
    // Every spelling goes, as any that stayed would still match.
    const unwanted = new Map(edit.remove?.aliases?.map((alias) => [folding.key(textOf(alias)), textOf(alias)]));
    const removed = unwanted.size > 0 ? [...aliases.keys()].filter((text) => unwanted.has(folding.key(text))) : [];
    for (const text of removed) {
      aliases.delete(text);
      unwanted.delete(folding.key(text));
    }
    for (const text of unwanted.values())
      this.#omissions.add('removals of what is no alias (for a name, use "forbid")', `"${text}" of ${describe(edit)}`);
    edit.add?.aliases?.forEach(add);
  }

  /** Puts an entity's new row in the place of its old one, in every table. */
  #store(number: number, old: EntityRow | undefined, row: EntityRow | undefined, aliases: Aliases): void {
    const { tables, folding } = this.#kb;
    const [id] = (row ?? old)!;
    const terms = (entity: EntityRow | undefined): Set<number> =>
      new Set(entity && termsOf(entityText({ name: entity[1], description: entity[2] }), folding).hashes);
    const [before, after] = [terms(old), terms(row)];
    for (const term of new Set([...before, ...after])) {
      const change = Number(after.has(term)) - Number(before.has(term));
      if (change !== 0) tables.overlay.terms.set(term, (tables.overlay.terms.get(term) ?? 0) + change);
    }
    this.#aliases.write(number, old?.[1], row?.[1], aliases);
    if (JSON.stringify(row) === JSON.stringify(old)) return;
    tables.overlay.set("entities", number, row);
    if (!row || !old) tables.overlay.set("ids", id, row && number);
    this.#counts.entities += Number(Boolean(row)) - Number(Boolean(old));
    this.#counts.descriptions += Number(Boolean(row?.[2])) - Number(Boolean(old?.[2]));
    this.touched.entities.add(id);
  }

  #changeLinks(source: number, edit: PlacedEdit): void {
    if (edit.links === undefined && !edit.add?.links && !edit.remove?.links) return;
    const { tables } = this.#kb;
    const numbersOf = (ids: string[] | null | undefined): number[] =>
      (ids ?? []).flatMap((id) => {
        const target = tables.numberOf(id);
        if (target === undefined) this.#omissions.add("links whose target is no entity", `${edit.id} → ${id}`);
        return target === undefined || target === source ? [] : target;
      });
    const before = new Set(tables.neighbours("forward", source));
    const after = new Set(edit.links === undefined ? before : numbersOf(edit.links));
    for (const target of numbersOf(edit.remove?.links)) {
      if (!after.delete(target))
        this.#omissions.add(
          "removals of types and links that are not there",
          `${edit.id} → ${tables.label(target)[0]}`,
        );
    }
    for (const target of numbersOf(edit.add?.links)) after.add(target);
    for (const target of before) if (!after.has(target)) this.#link(source, target, false);
    for (const target of after) if (!before.has(target)) this.#link(source, target, true);
  }

  #link(source: number, target: number, isPresent: boolean): void {
    this.#kb.tables.overlay.changeLink(source, target, isPresent);
    this.#counts.links += isPresent ? 1 : -1;
    this.touched.sources.add(this.#kb.tables.label(source)[0]);
  }
}
