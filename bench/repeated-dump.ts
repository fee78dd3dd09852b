import { createWriteStream } from "node:fs";
import { rename } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { readBytes } from "../src/files/bytes.ts";

/** Writes a dump's pages over and over, each time with new titles, link targets and anchors. */
export async function repeatDump(sample: string, path: string, copies: number): Promise<void> {
  const xml = (await buffer(readBytes(sample))).toString();
  const [start, end] = [xml.indexOf("<page>"), xml.lastIndexOf("</mediawiki>")];
  function* parts(): Iterable<string> {
    yield xml.slice(0, start);
    for (let copy = 0; copy < copies; copy++) {
      const mark = ` V${copy}`;
      yield xml
        .slice(start, end)
        .replaceAll("</title>", `${mark}</title>`)
        .replace(
          /\[\[([^[\]|#:\n]+)(#[^[\]|\n]*)?(\|[^[\]\n]+)?\]\]/g,
          (_, target: string, section = "", label?: string) => {
            return `[[${target}${mark}${section}${label ? label + mark : ""}]]`;
          },
        );
    }
    yield xml.slice(end);
  }
  await pipeline(parts(), createWriteStream(`${path}.part`));
  await rename(`${path}.part`, path);
}
