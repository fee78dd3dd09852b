import { InputError } from "../errors.ts";
import { type RecordSource, stageAll } from "../kb/build/source.ts";
import { Omissions, type OnProgress } from "../kb/build/report.ts";
import type { Entity, KbRecord } from "../kb/records.ts";
import { typePath } from "../kb/types.ts";
import type { Connection } from "./connection.ts";
import { filterRules, listOf, type Mapping, nameProperty } from "./mapping.ts";
import { mappedQuery, query } from "./queries.ts";
import { amountOf, textOf, textsOf } from "./values.ts";

type NodeRow = [element: string, labels: string[], values: unknown[], targets: unknown[]];

const MAX_LISTED = 40;

const listed = (names: string[]): string =>
  names.length === 0
    ? "none"
    : names.toSorted().slice(0, MAX_LISTED).join(", ") + (names.length > MAX_LISTED ? ", …" : "");

function checkKnown(what: string, wanted: string[], known: string[], knownAs: string): void {
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(`the mapping names the ${what} "${unknown}", but ${knownAs} ${listed(known)}`);
}

function propertiesOf(mapping: Mapping): string[] {
  const { id, aliases, description, types, popularity, url } = mapping;
  return [...new Set([nameProperty(mapping), ...[id, aliases, description, types, popularity, url].flatMap(listOf)])];
}

function entityOf(
  mapping: Mapping,
  [element, labels, , targets]: NodeRow,
  read: (field?: string | string[]) => unknown[],
): Partial<Entity> {
  // A name that is a list has its first text as the name, and the others as aliases.
  const [name, ...otherNames] = read(nameProperty(mapping))
    .flatMap(textsOf)
    .map((text) => text.trim())
    .filter(Boolean);
  const types = mapping.types ? read(mapping.types).flatMap(textsOf) : labels.filter((label) => !label.startsWith("_"));
  return {
    id: mapping.id ? (textOf(read(mapping.id)[0]) ?? undefined) : element,
    name,
    aliases: [...otherNames, ...read(mapping.aliases).flatMap(textsOf)],
    description: read(mapping.description).flatMap(textsOf).join(" "),
    types: types.map(typePath),
    popularity: amountOf(read(mapping.popularity)[0]),
    url: textOf(read(mapping.url)[0]),
    links: textsOf(targets),
  };
}

/** The records of a graph that sixhop did not build. A name in the mapping that the graph lacks is an error. */
export async function mappedSource(
  connection: Connection,
  mapping: Mapping,
  onProgress?: OnProgress,
): Promise<RecordSource> {
  const labels = listOf(mapping.labels);
  const [[knownLabels, knownTypes]] = await connection.read<[string[], string[]]>(query("pull/vocabulary"));
  checkKnown("label", labels, knownLabels, "the database's labels are");
  checkKnown("relationship type", listOf(mapping.relationships), knownTypes, "the database's types are");

  const properties = propertiesOf(mapping);
  const relationships = mapping.relationships === undefined ? null : listOf(mapping.relationships);
  const parameters = { properties, relationships, id: mapping.id ?? null, filter: filterRules(mapping) };
  const omissions = new Omissions();

  async function* batches(): AsyncIterable<KbRecord[]> {
    const unseen = new Set(properties);
    let count = 0;
    for await (const rows of connection.stream<NodeRow>(mappedQuery("pull/mapped", labels), parameters)) {
      count += rows.length;
      onProgress?.({ stage: `pulling nodes: ${count}` });
      yield rows.flatMap((row): KbRecord[] => {
        const [element, , values] = row;
        for (const property of unseen) if (values[properties.indexOf(property)] !== null) unseen.delete(property);
        const { id, name, ...rest } = entityOf(mapping, row, (field) =>
          listOf(field).map((property) => values[properties.indexOf(property)]),
        );
        if (id && name)
          return [{ kind: "entity", entity: { ...rest, id, name }, place: { file: `the node ${element}` } }];
        omissions.add("nodes without an id or a name", id ?? name ?? element);
        return [];
      });
    }
    if (unseen.size === 0) return;
    const known = listed((await connection.read<[string]>(mappedQuery("pull/mapped-properties", labels))).flat());
    const fault =
      count === 0 ? "the mapping's filter matches no node" : `no mapped node has the property "${[...unseen][0]}"`;
    throw new InputError(
      `${fault}; the properties of ${listed(labels)} are ${known}, and the database's labels are ${listed(knownLabels)}`,
    );
  }

  const repeatedIdAdvice = `Name a property that is unique across ${listed(labels)}, or leave "id" out to use Neo4j's element ids`;
  return { stage: stageAll(batches()), omissions, origin: { mapping, name: connection.address.kb }, repeatedIdAdvice };
}
