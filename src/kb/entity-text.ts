/** An entity's opening says what it is, and a long description would slow every document that it meets. */
const MAX_LENGTH = 2000;

/** What text signals read of an entity: its description, led by its name unless it has that already. */
export function entityText({ name, description }: { name: string; description: string }): string {
  const opening = description.slice(0, MAX_LENGTH);
  return (opening.includes(name) ? opening : `${name}. ${opening}`).trimEnd().toWellFormed();
}
