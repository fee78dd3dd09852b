import { listFiles } from "../src/documents/read.ts";
import { InputError } from "../src/errors.ts";
import { extensionOf, STDIN, statInput } from "../src/files/bytes.ts";
import type { Omissions } from "../src/kb/build/report.ts";
import { PAGE_EXTENSION } from "./formats.ts";

/** Where a browser puts a saved page's pictures and frames. */
const ASSETS = /[_.]files[\\/]/;

/** The files to import. A folder stands for the saved web pages in it. */
export function withFoldersOpened(paths: string[], omissions: Omissions): string[] {
  return paths.flatMap((path) => {
    if (path === STDIN || !statInput(path).isDirectory()) return path;
    const pages = listFiles([path]).filter((file) => {
      if (ASSETS.test(file.slice(path.length))) return false;
      const isPage = PAGE_EXTENSION.test(extensionOf(file) ?? "");
      if (!isPage) omissions.add("files in a folder that do not end in .html", file);
      return isPage;
    });
    if (pages.length === 0)
      throw new InputError("this is a folder with no saved .html pages; name the files in it", { file: path });
    return pages;
  });
}
