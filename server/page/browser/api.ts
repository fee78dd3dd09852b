// The server's JSON API.
import type { Document, LinkedDocument } from "../../../src/documents/document.ts";
import type { EntityCard } from "../saved.ts";

const FOUND_ENTITIES = 8;

export interface Info {
  language: string;
  counts: { entities: number };
  profile: string;
  profiles: string[];
  neo4jName?: string;
}

async function call<Reply>(path: string, query: Record<string, string>, init?: RequestInit): Promise<Reply> {
  // Not against the page's whole address, as fetch refuses one that holds a password.
  const url = new URL(`api/${path}?${new URLSearchParams(query).toString()}`, location.origin + location.pathname);
  const response = await fetch(url, init).catch(() => {
    throw new Error("the server does not answer");
  });
  if (response.ok) return (await response.json()) as Reply;
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Error(error ?? `the server answered ${response.status}`);
}

export const info = (): Promise<Info> => call("info", {});

export function link(document: Document, profile: string, signal: AbortSignal): Promise<LinkedDocument> {
  const headers = { "content-type": "application/json" };
  return call(
    "link",
    { profile, explain: "true" },
    { method: "POST", headers, body: JSON.stringify(document), signal },
  );
}

export async function search(q: string, signal: AbortSignal): Promise<EntityCard[]> {
  return (await call<{ entities: EntityCard[] }>("search", { q, limit: String(FOUND_ENTITIES) }, { signal })).entities;
}

const cards = new Map<string, Promise<EntityCard | undefined>>();

/** A card that cannot be had is left out, and asked for again the next time. */
export function entity(id: string): Promise<EntityCard | undefined> {
  if (!cards.has(id))
    cards.set(
      id,
      call<EntityCard>("entity", { id }).catch(() => void cards.delete(id)),
    );
  return cards.get(id)!;
}
