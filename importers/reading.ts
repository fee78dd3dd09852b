import { InputError } from "../src/errors.ts";
import {
  type Bytes,
  CutShortError,
  displayName,
  encodingsOf,
  peekText,
  readBytes,
  type SeekPoint,
  skipping,
} from "../src/files/bytes.ts";
import { countOf, Pieces } from "../src/files/pieces.ts";
import type { OnProgress } from "../src/kb/build/report.ts";
import { merged } from "../src/kb/build/staged.ts";
import { Staging } from "../src/kb/build/staging.ts";
import { Crew } from "../src/threads/crew.ts";
import { type Bookmark, type Checkpoint, CheckpointSaver, isDone, restore, withDone } from "./checkpoint.ts";
import { DATA_EXTENSION, type Format, HEAD_LENGTH, IMPORTERS, recognise } from "./formats.ts";
import type { Cutter, Settings } from "./importer.ts";
import { type Assignment, type PieceReply, type PieceRequest, stagePiece } from "./piece.ts";

const NEWLINE = 0x0a;

export interface ReadingOptions {
  /** Each with its size, or 0 for a pipe. */
  files: [path: string, size: number][];
  format?: Format;
  allowPartial?: boolean;
  settings: Settings;
  threads: number;
  onProgress?: OnProgress;
}

interface OpenFile {
  name: string;
  bytes: Bytes;
  /** Where the bytes start. */
  start: Bookmark;
  /** Those met since, in order. */
  seekPoints: SeekPoint[];
}

/** The first stage of an import. This thread cuts the files into pieces, and others turn those into staged records. */
export class Reading {
  readonly #options: ReadingOptions;
  readonly #staging: Staging;
  readonly #crew: Crew<PieceRequest, PieceReply>;
  readonly #saver: CheckpointSaver;
  readonly #stage: string;
  readonly #encodingOf: (path: string) => string | undefined;
  /** 0 if a pipe is among the files. */
  readonly #totalBytes: number;
  #state: Checkpoint;
  #storedBytes: number;
  #decodedBytes = 0;

  constructor(folder: string, options: ReadingOptions) {
    this.#options = options;
    this.#state = restore(folder);
    this.#staging = new Staging(folder);
    this.#crew = new Crew("#import-thread", folder, options.threads);
    this.#saver = new CheckpointSaver(folder);
    const { files, settings } = options;
    const sizeOf = (some: typeof files): number => some.reduce((sum, [, size]) => sum + size, 0);
    this.#encodingOf = encodingsOf(
      files.map(([path]) => path),
      settings.encoding,
      DATA_EXTENSION,
    );
    this.#totalBytes = files.every(([, size]) => size > 0) ? sizeOf(files) : 0;
    this.#storedBytes =
      sizeOf(files.filter((_, i) => isDone(this.#state, i))) + (this.#state.bookmark?.from.stored ?? 0);
    this.#stage = this.isResumed ? "reading on" : "reading";
  }

  /** Whether it goes on from a killed import. Ask before `run`. */
  get isResumed(): boolean {
    return this.#state.serial > 0;
  }

  async run(): Promise<Checkpoint> {
    const waiting: OpenFile[] = [];
    try {
      for (const file of this.#options.files.keys()) {
        if (isDone(this.#state, file)) continue;
        const opened = await this.#guarded(() => this.#open(file));
        // What Wikidata is read for depends on whether there is a wiki beside it.
        if (opened?.start.format === "wikidata") waiting.push(opened);
        else if (opened) await this.#read(opened);
      }
      while (waiting.length > 0) await this.#read(waiting.shift()!);
      this.#advance({ staged: this.#staging.flush(), facts: {} }, {});
      await this.#saver.finish(this.#state);
      return this.#state;
    } finally {
      for (const { bytes } of waiting) for await (const _ of bytes) break;
      await Promise.all([this.#crew.close(), this.#saver.finish()]);
      this.#staging.close();
    }
  }

  async #open(file: number): Promise<OpenFile> {
    const { files, format, allowPartial: salvages } = this.#options;
    const [path] = files[file];
    const name = displayName(path);
    const bookmark = this.#state.bookmark?.file === file ? this.#state.bookmark : undefined;
    const from = bookmark?.from ?? { stored: 0, decoded: 0 };
    const seekPoints = [from];
    const onRead = (count: number): void => this.#report(count, 0);
    const whole = readBytes(path, {
      from,
      salvages,
      encoding: this.#encodingOf(path),
      onRead,
      onSeekPoint: (point) => seekPoints.push(point),
    });
    if (bookmark) return { name, seekPoints, start: bookmark, bytes: skipping(whole, bookmark.offset - from.decoded) };
    const [head, bytes] = await peekText(whole, HEAD_LENGTH);
    const start = { file, format: format ?? recognise(head, name), offset: 0, from, linesBefore: 0, head: "" };
    return { name, seekPoints, start, bytes };
  }

  async #read(file: OpenFile): Promise<void> {
    const { cutter } = IMPORTERS[file.start.format];
    const pieces = new Pieces(file.bytes, (bytes) => cutter!.end(bytes));
    const facts = {};
    try {
      const last = cutter ? await this.#readPieces(file, pieces, cutter) : file.start;
      const assignment = { ...this.#assignment(file, last, this.#state.serial), isLast: true };
      await this.#guarded(() => stagePiece(assignment, pieces.rest(), this.#staging, facts));
    } finally {
      await pieces.close();
    }
    const done = withDone(this.#state, file.start.file);
    this.#advance(
      { staged: this.#staging.flush(), facts },
      { serial: this.#staging.serial, done, bookmark: undefined },
    );
  }

  /** Has the threads read all but the file's end, and gives the place of that. */
  async #readPieces(file: OpenFile, pieces: Pieces, cutter: Cutter): Promise<Bookmark> {
    const { seekPoints } = file;
    const assignmentAt = (bookmark: Bookmark, serial: number): Assignment => this.#assignment(file, bookmark, serial);
    let { serial } = this.#state;
    let bookmark = file.start;
    async function* requests(): AsyncIterable<PieceRequest & { after: Partial<Checkpoint> }> {
      for await (const bytes of pieces.cut()) {
        const assignment = assignmentAt(bookmark, serial);
        const offset = bookmark.offset + bytes.length;
        while (seekPoints[1]?.decoded <= offset) seekPoints.shift();
        const head = bookmark.offset === 0 ? cutter.head(bytes) : bookmark.head;
        bookmark = {
          ...bookmark,
          offset,
          from: seekPoints[0],
          linesBefore: bookmark.linesBefore + countOf(bytes, NEWLINE),
          head,
        };
        serial += countOf(bytes, cutter.mark);
        yield { ...assignment, bytes, after: { serial, bookmark } };
      }
    }
    for await (const [{ bytes, after }, reply] of this.#crew.map(requests())) {
      this.#advance(reply, after);
      this.#report(0, bytes.length);
    }
    return bookmark;
  }

  #assignment({ name }: OpenFile, { format, head, linesBefore }: Bookmark, serial: number): Assignment {
    const { settings } = this.#options;
    const { language, wiki } = this.#state.facts;
    return {
      format,
      name,
      head,
      linesBefore,
      serial,
      isLast: false,
      settings: { ...settings, wiki, language: settings.language ?? language },
    };
  }

  #advance({ staged, facts }: PieceReply, changes: Partial<Checkpoint>): void {
    const { language = facts.language, wiki = facts.wiki } = this.#state.facts;
    this.#state = { ...this.#state, ...changes, staged: merged(this.#state.staged, staged), facts: { language, wiki } };
    this.#saver.offer(this.#state);
  }

  #report(stored: number, decoded: number): void {
    const total = this.#totalBytes;
    this.#storedBytes += stored;
    this.#decodedBytes += decoded;
    this.#options.onProgress?.({
      stage: this.#stage,
      fraction: total > 0 ? this.#storedBytes / total : undefined,
      bytes: this.#decodedBytes || undefined,
    });
  }

  /** Runs some reading, which may find that a file is cut short. */
  async #guarded<T>(read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof CutShortError)) throw error;
      if (!this.#options.allowPartial)
        throw new InputError(`${error.message}; fetch it again, or keep what it holds with --allow-partial`);
      this.#staging.omissions.add("ends of files that are cut short", error.place!.file);
      return undefined;
    }
  }
}
