import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { Linker } from "../../src/index.ts";
import { kbOf, openBsaed } from "../support/fixtures.ts";

const person = (name) => ({ id: name, name, types: ["/person"] });
const other = (name) => ({ id: name, name });
let linker: Linker;

beforeAll(async () => {
  const people = ["Michael Jordan", "Vincent van Gogh", "Paul Martin"].map(person);
  const others = ["Jordan", "France", "Air France", "Munich", "Bayern Munich", "United Nations", "Dallas"].map(other);
  linker = await openBsaed(await kbOf([...people, ...others]));
});
afterAll(() => linker.close());

test.each([
  ["Michael Jordan scored, and Jordan won.", ["Michael Jordan", "Michael Jordan"]],
  ["Air France flies all over France.", ["Air France", "France"]],
  ["Bayern Munich went home to Munich.", ["Bayern Munich", "Munich"]],
  ["Vincent van Gogh left, and van Gogh wrote.", ["Vincent van Gogh", "Vincent van Gogh"]],
  ["The United Nations met, and the UN voted.", ["United Nations", "United Nations"]],
  ["Paul Martin spoke at 3 PM today.", ["Paul Martin"]],
  ["We flew to Dallas Monday morning.", ["Dallas"]],
])("%s", async (text, entities) => {
  expect((await linker.link(text)).mentions.map(({ entity }) => entity)).toEqual(entities);
});
