/** What text signals read of an entity: its description, led by its name unless it has that already. */
export function entityText({ name, description }: { name: string; description: string }): string {
  return description.includes(name) ? description : `${name}. ${description}`.trimEnd();
}
