// Node only decodes GBK, so this turns the decoder around.
const decoder = new TextDecoder("gbk");
const pairs = new Map();
for (let lead = 0x81; lead < 0xff; lead++)
  for (let trail = 0x40; trail < 0xff; trail++) pairs.set(decoder.decode(Uint8Array.of(lead, trail)), [lead, trail]);

export const gbk = (text) =>
  Buffer.from([...text].flatMap((character) => pairs.get(character) ?? character.charCodeAt(0)));
