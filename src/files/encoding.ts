import { InputError } from "../errors.ts";

export const ENCODING_ADVICE = "or name its encoding, such as --encoding gb18030, windows-1252 or utf-16le";
export const LINE_BREAK = /\r\n|\r|\n/g;

export const breaksIn = (text: string): number => text.match(LINE_BREAK)?.length ?? 0;

/** A stream as text. Bytes that are not in the encoding are an error, with their line. */
export async function* decoded(
  bytes: AsyncIterable<Buffer>,
  file: string,
  encoding = "utf-8",
  savedAs = "UTF-8",
): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  let line = 1;
  const decode = (chunk?: Buffer): string => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      line += breaksIn(
        new TextDecoder(encoding)
          .decode(chunk)
          .replace(/^\ufffd+/, "")
          .split("\ufffd", 1)[0],
      );
      const advice = `save it as ${savedAs}, ${ENCODING_ADVICE}`;
      throw new InputError(`not ${decoder.encoding.toUpperCase()} text; ${advice}`, { file, line });
    }
  };
  for await (const chunk of bytes) {
    const text = decode(chunk);
    line += breaksIn(text);
    yield text;
  }
  yield decode();
}
