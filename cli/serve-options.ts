import { InvalidArgumentError, Option } from "commander";
import { count, type Options, profileName, repeated } from "./options.ts";

function port(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError("Expected 0 to 65535.");
  return Number(text);
}

export const serving: Options = (command) =>
  profileName(command)
    .option("--port <n>", "the port, or 0 for a free one (default: 8660)", port)
    .option("--host <address>", "the address to listen on; all but loopback need a token (default: 127.0.0.1)")
    .addOption(new Option("--token <text>", "what clients must send; other users can see a flag").env("SIXHOP_TOKEN"))
    .option("--public", "listen on that address without a token")
    .option("--allow-origin <origin>", "let web pages from here use the server; may be repeated", repeated)
    .option("--uri-prefix <uri>", "what goes before an id in Spotlight's and NIF's replies (default: the entity's url)")
    .option("--max-body <mb>", "the largest request (default: 16)", count)
    .option("--backlog <mb>", "how much text may wait to be linked (default: 4)", count);
